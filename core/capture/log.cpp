#include "core/capture/log.h"

#include "core/worker/frames.h"

namespace gg::protocol {

template bool send(const Descriptor&, const capture::Setup&);
template bool send(const Descriptor&, const capture::Entry&);
template bool receive(const Descriptor&, capture::Setup&);
template bool receive(const Descriptor&, capture::Entry&);

} // namespace gg::protocol
