#define CATCH_CONFIG_RUNNER // Makes version 2's header emit its implementation.
#include "tests/support/catch_runner.h"

#include "tests/support/catch.h"

int gg::test::runTests(int count, char** words) { return Catch::Session().run(count, words); }
