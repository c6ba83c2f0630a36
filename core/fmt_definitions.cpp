// Puts fmt's functions into a program that must run where its shared library is not installed. This file is compiled
// with -fkeep-inline-functions, so that the other files find them here and need not compile them again.
#include <fmt/format.h>
