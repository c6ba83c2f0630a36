#pragma once

#include <span>
#include <string>
#include <string_view>
#include <utility>

namespace gg {

/// Owns a file descriptor. Reads and writes are whole; on failure they return false and leave the cause in errno.
class Descriptor {
public:
    explicit Descriptor(int number = -1) : number_(number) {}
    ~Descriptor();
    Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
    Descriptor& operator=(Descriptor&& other) noexcept {
        std::swap(number_, other.number_);
        return *this;
    }

    explicit operator bool() const { return number_ >= 0; }
    int number() const { return number_; }

    bool write(std::string_view bytes) const;
    bool read(std::span<char> bytes) const;
    bool readToEnd(std::string& contents, std::size_t enough = std::string::npos) const;
    /// All of a file, from its start.
    std::string contents() const;
    /// Whether a read would return at once, waiting up to the given time for that.
    bool readableWithin(int milliseconds) const;

private:
    int number_;
};

} // namespace gg
