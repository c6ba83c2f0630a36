#include "tests/support/workers.h"

#include "core/base/process.h"

#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <iterator>
#include <sstream>

namespace gg::test {

std::vector<int> workers() {
    std::istringstream ids(runCommand({"pgrep", "-P", std::to_string(::getpid()), "gridglass-work"}).output);
    return {std::istream_iterator<int>(ids), std::istream_iterator<int>()};
}

void killWorker(int id) {
    ::kill(id, SIGKILL);
    siginfo_t status{};
    TEMP_FAILURE_RETRY(::waitid(P_PID, id, &status, WEXITED | WNOWAIT));
}

} // namespace gg::test
