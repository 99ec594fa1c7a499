/* Checks for the tests in C. One that fails ends the program. */

#ifndef LIGHTWELL_TEST_C_CHECKS_H
#define LIGHTWELL_TEST_C_CHECKS_H

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <lightwell/lightwell.h>

#define CHECK(condition) check((condition), #condition, __LINE__)
#define GIVES(status, call) check((call) == (status), #call " gives " #status, __LINE__)
#define OK(call) GIVES(LIGHTWELL_OK, call)
#define SAYS(words) CHECK(strstr(lightwell_last_message(), words) != NULL)
#define STRUCT(type, name) type name = {.struct_size = sizeof(type)}

static void check(int holds, const char* what, int line) {
    if (!holds) {
        (void)fprintf(stderr, "line %d: %s (last message: %s)\n", line, what,
                      lightwell_last_message());
        exit(1);
    }
}

#endif
