#include "bench/commands.hpp"

int main(int count, char** words) { return kerf::bench::run_command_line(count, words); }
