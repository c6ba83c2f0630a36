// The worker is copied to other computers, whose glibc may be as old as 2.34. The C++ libraries that are linked into it
// call two functions that came later, so the linker sends those calls here.
#include <dlfcn.h>
#include <link.h>
#include <sys/random.h>

#include <bit>
#include <cstdint>

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming): the linker chooses these names
extern "C" {

std::uint32_t __wrap_arc4random() {
    std::uint32_t value = 0;
    return ::getentropy(&value, sizeof value) == 0 ? value : 0;
}

#if __GLIBC_PREREQ(2, 35)
/// When an exception is thrown, this finds the unwinding tables of the program or library that holds an address.
int __wrap__dl_find_object(void* address, dl_find_object* result) {
    struct Search {
        std::uintptr_t address = 0, tables = 0;
    } search{std::bit_cast<std::uintptr_t>(address)};
    const auto holdsAddress = [](dl_phdr_info* object, std::size_t, void* data) {
        auto& [wanted, tables] = *static_cast<Search*>(data);
        bool holds = false;
        tables = 0;
        for (int k = 0; k < object->dlpi_phnum; ++k) {
            const auto& segment = object->dlpi_phdr[k];
            const std::uintptr_t start = object->dlpi_addr + segment.p_vaddr;
            if (segment.p_type == PT_GNU_EH_FRAME) tables = start;
            if (segment.p_type == PT_LOAD && wanted >= start && wanted < start + segment.p_memsz) holds = true;
        }
        return holds ? 1 : 0;
    };
    if (::dl_iterate_phdr(holdsAddress, &search) == 0) return -1;
    *result = {.dlfo_eh_frame = std::bit_cast<void*>(search.tables)};
    return 0;
}
#endif

} // extern "C"
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)
