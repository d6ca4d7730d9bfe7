#include "kerf/tunable.hpp"

int main(int count, char** words) { return kerf::run_program(count, words, {}); }
