# ctest reads this before it starts any test. It keeps their views out of the user's own list.
execute_process(COMMAND id -u OUTPUT_VARIABLE user OUTPUT_STRIP_TRAILING_WHITESPACE)
set(ENV{LIGHTWELL_RUNTIME_DIR} /tmp/lightwell-tests-${user})
