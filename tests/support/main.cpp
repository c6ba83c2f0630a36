#include "tests/support/catch_runner.h"

int main(int count, char** words) { return gg::test::runTests(count, words); }
