#pragma once

#include "core/base/json.h"
#include "core/lesson/course.h"
#include "core/trace/trace.h"

namespace gg::test {

/// A file under tests/.
Path fixture(const Path& relative);

/// A launch of a kernel from a file under tests/, written as on the command line.
LaunchSpec specOf(const Path& file, const std::string& kernel, std::string_view grid, std::string_view block,
                  const std::vector<std::string>& arguments);

/// A launch of a kernel in kernels/clusters.cu that takes `in` and `out`.
LaunchSpec clusterCase(const std::string& kernel, std::string_view cluster, int blocks = 8);

/// Without the lessons of whoever runs the tests.
Course builtInCourse();

/// A JSON file of the folder reference, such as the launches in cases.json.
Json referenceCases(const std::string& file);
LaunchSpec specOf(const Json& referenceCase);

/// One of the H200 recordings in reference/schedules.json.
Trace referenceSchedule(std::size_t index);

/// A made-up trace, for tests of geometry and bookkeeping: blocks of one length are dealt round the SMs of a T4.
Trace madeUpTrace(const Shape& shape);

} // namespace gg::test
