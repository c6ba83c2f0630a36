// NVTX's ranges and marks. Its headers do nothing until a tool fills their tables of functions, as this does.
#include "core/runtime/call.h"
#include "core/runtime/libraries/request.h"

#define NVTX_NO_IMPL
#include <nvtx3/nvToolsExt.h>

#include <mutex>

namespace gg::runtime::libraries {
namespace {

std::string plainText(const char* text) { return text ? text : ""; }

std::string plainText(const wchar_t* text) {
    std::string utf8;
    for (const wchar_t wide : std::wstring_view(text ? text : L"")) {
        const auto code = static_cast<std::uint32_t>(wide);
        const int more = code < 0x80 ? 0 : code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
        utf8 += static_cast<char>(more == 0 ? code : 0xff80U >> more | code >> 6 * more);
        for (int k = more - 1; k >= 0; --k) utf8 += static_cast<char>(0x80 | (code >> 6 * k & 0x3f));
    }
    return utf8;
}

/// The handle of a domain or of a registered string is the address of its text.
template <class Handle> const std::string& textBehind(Handle handle) {
    return *reinterpret_cast<const std::string*>(handle);
}

template <class Handle, class Letter> Handle handleFor(const Letter* text) {
    return reinterpret_cast<Handle>(const_cast<std::string*>(&lastingText(plainText(text))));
}

std::string plainText(const nvtxEventAttributes_t* event) {
    switch (event ? event->messageType : NVTX_MESSAGE_UNKNOWN) {
    case NVTX_MESSAGE_TYPE_ASCII: return plainText(event->message.ascii);
    case NVTX_MESSAGE_TYPE_UNICODE: return plainText(event->message.unicode);
    case NVTX_MESSAGE_TYPE_REGISTERED: return event->message.registered ? textBehind(event->message.registered) : "";
    default: return "";
    }
}

/// Only a range that has to start the runtime, or to wait for it, is also shown as a call.
void inRuntime(const std::function<void(Runtime&)>& body) {
    if (!withRuntime(std::chrono::seconds(1), body)) callDespiteFault(body, "NVTX");
}

/// Thrust and CUB name each of their algorithms, which would bury the program's own names.
bool isShown(nvtxDomainHandle_t domain) { return !domain || textBehind(domain) != "CCCL"; }

/// An id of 0 stands for no range.
template <class Text> nvtxRangeId_t startRange(nvtxDomainHandle_t domain, Text text) {
    nvtxRangeId_t id = 0;
    if (isShown(domain)) inRuntime([&](Runtime& it) { id = it.beginRange(plainText(text)) + 1; });
    return id;
}

void endRange(nvtxDomainHandle_t, nvtxRangeId_t id) {
    if (id != 0) inRuntime([&](Runtime& it) { it.endRange(static_cast<int>(id - 1)); });
}

template <class Text> void mark(nvtxDomainHandle_t domain, Text text) {
    if (isShown(domain)) inRuntime([&](Runtime& it) { it.endRange(it.beginRange(plainText(text))); });
}

/// Each thread has a stack in each domain. A static object may pop a range after its thread's variables have ended.
std::vector<nvtxRangeId_t>& pushedIn(nvtxDomainHandle_t domain) {
    using Stacks = std::map<std::pair<std::thread::id, nvtxDomainHandle_t>, std::vector<nvtxRangeId_t>>;
    static std::mutex mutex;
    const std::scoped_lock lock(mutex);
    return lasting<Stacks>()[{std::this_thread::get_id(), domain}];
}

/// These two return the range's depth.
template <class Text> int pushRange(nvtxDomainHandle_t domain, Text text) {
    auto& pushed = pushedIn(domain);
    pushed.push_back(startRange(domain, text));
    return static_cast<int>(pushed.size()) - 1;
}

int popRange(nvtxDomainHandle_t domain) {
    auto& pushed = pushedIn(domain);
    if (pushed.empty()) return -1;
    endRange(domain, pushed.back());
    pushed.pop_back();
    return static_cast<int>(pushed.size());
}

using Event = const nvtxEventAttributes_t*;

/// One of the header's tables. An older header has a shorter one.
class Slots {
public:
    Slots(const NvtxExportTableCallbacks& callbacks, NvtxCallbackModule module) {
        callbacks.GetModuleFunctionTable(module, &table_, &size_);
    }

    void set(unsigned id, auto* function) const {
        if (table_ && id < size_ && table_[id]) *table_[id] = reinterpret_cast<NvtxFunctionPointer>(function);
    }
    template <class Text> void setForText(unsigned marking, unsigned starting, unsigned pushing) const {
        set(marking, +[](Text text) { mark(nullptr, text); });
        set(starting, +[](Text text) { return startRange(nullptr, text); });
        set(pushing, +[](Text text) { return pushRange(nullptr, text); });
    }
    template <class Letter> void setForHandles(unsigned creatingDomain, unsigned registering) const {
        set(creatingDomain, handleFor<nvtxDomainHandle_t, Letter>);
        set(registering, +[](nvtxDomainHandle_t, const Letter* text) { return handleFor<nvtxStringHandle_t>(text); });
    }

private:
    NvtxFunctionTable table_ = nullptr;
    unsigned size_ = 0;
};

void attach(const NvtxExportTableCallbacks& callbacks) {
    const Slots plain(callbacks, NVTX_CB_MODULE_CORE);
    plain.setForText<Event>(NVTX_CBID_CORE_MarkEx, NVTX_CBID_CORE_RangeStartEx, NVTX_CBID_CORE_RangePushEx);
    plain.setForText<const char*>(NVTX_CBID_CORE_MarkA, NVTX_CBID_CORE_RangeStartA, NVTX_CBID_CORE_RangePushA);
    plain.setForText<const wchar_t*>(NVTX_CBID_CORE_MarkW, NVTX_CBID_CORE_RangeStartW, NVTX_CBID_CORE_RangePushW);
    plain.set(NVTX_CBID_CORE_RangeEnd, +[](nvtxRangeId_t id) { endRange(nullptr, id); });
    plain.set(NVTX_CBID_CORE_RangePop, +[] { return popRange(nullptr); });

    const Slots inDomains(callbacks, NVTX_CB_MODULE_CORE2);
    inDomains.set(NVTX_CBID_CORE2_DomainMarkEx, mark<Event>);
    inDomains.set(NVTX_CBID_CORE2_DomainRangeStartEx, startRange<Event>);
    inDomains.set(NVTX_CBID_CORE2_DomainRangeEnd, endRange);
    inDomains.set(NVTX_CBID_CORE2_DomainRangePushEx, pushRange<Event>);
    inDomains.set(NVTX_CBID_CORE2_DomainRangePop, popRange);
    inDomains.setForHandles<char>(NVTX_CBID_CORE2_DomainCreateA, NVTX_CBID_CORE2_DomainRegisterStringA);
    inDomains.setForHandles<wchar_t>(NVTX_CBID_CORE2_DomainCreateW, NVTX_CBID_CORE2_DomainRegisterStringW);
}

} // namespace
} // namespace gg::runtime::libraries

int __cudaAttachToNvtx(const void* (*exportTable)(unsigned)) {
    const auto* callbacks = static_cast<const NvtxExportTableCallbacks*>(exportTable(NVTX_ETID_CALLBACKS));
    if (callbacks) gg::runtime::libraries::attach(*callbacks);
    return callbacks ? 1 : 0;
}
