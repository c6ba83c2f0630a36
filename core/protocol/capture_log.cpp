#include "core/protocol/capture_log.h"

#include "core/protocol/frames.h"

namespace gg::protocol {

template bool send(const Descriptor&, const capture::Setup&);
template bool send(const Descriptor&, const capture::Entry&);
template bool receive(const Descriptor&, capture::Setup&);
template bool receive(const Descriptor&, capture::Entry&);

} // namespace gg::protocol
