#include <kerf/kerf.h>
#include <stdio.h>

int main(int count, char** words) {
  kerf_table* table = NULL;
  kerf_choice choice = {.size = sizeof choice};
  if (count != 3 || kerf_table_load(words[1], &table) ||
      kerf_lookup(table, NULL, words[2], &choice))
    return 2;
  printf("%s %s\n", choice.variant, choice.config);
  return choice.match;
}
