// The format is that of RFC 1951.

#include "io/pixel_deflate.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <vector>

namespace lightwell::io {
namespace {

static_assert(std::endian::native == std::endian::little);

/// The first bit is the lowest.
struct DeflateBits {
    std::uint64_t value = 0;
    unsigned count = 0;

    [[nodiscard]] DeflateBits then(DeflateBits next) const {
        return {value | next.value << count, count + next.count};
    }
};

/// It writes up to 8 bytes past the last that counts.
class DeflateWriter {
public:
    explicit DeflateWriter(char* start) : next_(start) {}

    /// Up to 56 at a time.
    void put(DeflateBits bits) {
        waiting_ = waiting_.then(bits);
        std::memcpy(next_, &waiting_.value, sizeof waiting_.value);
        next_ += waiting_.count / 8;
        waiting_ = {waiting_.value >> (waiting_.count / 8 * 8), waiting_.count % 8};
    }
    void fill_byte() { put({0, (8 - waiting_.count) % 8}); }
    [[nodiscard]] const char* end() const { return next_; }

private:
    char* next_;
    DeflateBits waiting_;
};

/// A Huffman code goes into the stream with its highest bit first.
DeflateBits mirrored_code(unsigned code, unsigned length) {
    DeflateBits bits{0, length};
    for (unsigned bit = 0; bit < length; ++bit) {
        bits.value = bits.value << 1 | (code >> bit & 1);
    }
    return bits;
}

/// Each symbol's depth in a Huffman tree, or 0 if its count is. At least two counts are not.
std::vector<unsigned> huffman_depths(std::span<const std::uint64_t> counts) {
    std::vector<std::pair<std::uint64_t, std::size_t>> nodes;
    for (std::size_t symbol = 0; symbol < counts.size(); ++symbol) {
        if (counts[symbol] > 0) {
            nodes.emplace_back(counts[symbol], symbol);
        }
    }
    std::ranges::sort(nodes);
    // Joined nodes follow the leaves, and come out in order too.
    const std::size_t leaves = nodes.size();
    std::vector<std::size_t> parents(2 * leaves - 1);
    for (std::size_t leaf = 0, joined = leaves; nodes.size() < parents.size();) {
        std::uint64_t sum = 0;
        for (int child = 0; child < 2; ++child) {
            const bool takes_leaf = leaf < leaves && (joined == nodes.size() ||
                                                      nodes[leaf].first <= nodes[joined].first);
            const std::size_t least = takes_leaf ? leaf++ : joined++;
            sum += nodes[least].first;
            parents[least] = nodes.size();
        }
        nodes.emplace_back(sum, 0);
    }
    std::vector<unsigned> depths(counts.size());
    for (std::size_t leaf = 0; leaf < leaves; ++leaf) {
        for (std::size_t node = leaf; node + 1 < nodes.size(); node = parents[node]) {
            ++depths[nodes[leaf].second];
        }
    }
    return depths;
}

/// None is longer than 14 bits, so that a pixel's four can be written at once.
std::vector<DeflateBits> huffman_codes(std::vector<std::uint64_t> counts) {
    constexpr unsigned longest = 14;
    // A code needs two symbols.
    ++counts[0];
    ++counts[1];
    std::vector<unsigned> depths;
    while (std::ranges::max(depths = huffman_depths(counts)) > longest) {
        for (std::uint64_t& count : counts) {
            count = (count + 3) / 4;
        }
    }
    std::vector<DeflateBits> codes(counts.size());
    for (unsigned length = 1, next = 0; length <= longest; ++length, next *= 2) {
        for (std::size_t symbol = 0; symbol < codes.size(); ++symbol) {
            if (depths[symbol] == length) {
                codes[symbol] = mirrored_code(next++, length);
            }
        }
    }
    return codes;
}

/// A length or a distance: a symbol for its highest bits, and the rest as they are.
struct DeflateNumber {
    unsigned symbol;
    DeflateBits rest;

    /// The symbol stands for so many `bits` after the highest.
    DeflateNumber(unsigned first_symbol, unsigned number, unsigned bits) {
        const unsigned others =
            static_cast<unsigned>(std::bit_width(number | 1U << bits)) - 1 - bits;
        symbol = first_symbol + (others << bits) + (number >> others);
        rest = {number & ((1U << others) - 1), others};
    }
};

std::uint32_t pixel_at(const std::uint8_t* bytes) {
    std::uint32_t pixel = 0;
    std::memcpy(&pixel, bytes, sizeof pixel);
    return pixel;
}

/// Tells of each filter's number, each new pixel and each repeat, in order.
template <class Byte, class Pixel, class Repeat>
void find_pixel_repeats(std::span<const std::uint8_t> rows, std::int64_t width, bool finds_repeats,
                        const Byte& byte, const Pixel& pixel, const Repeat& repeat) {
    constexpr unsigned farthest = 32768;
    constexpr std::size_t longest = 256;
    constexpr int hash_bits = 14;
    // Places wrap round, which does no harm: a match is checked against the bytes.
    std::array<std::uint16_t, 1U << hash_bits> last_places{};
    const std::uint8_t* const bytes = rows.data();
    for (std::size_t at = 0; at < rows.size();) {
        byte(bytes[at++]);
        const std::size_t end = at + 4 * width;
        for (; !finds_repeats && at < end; at += 4) {
            pixel(pixel_at(bytes + at));
        }
        while (at < end) {
            const std::uint32_t color = pixel_at(bytes + at);
            std::uint16_t& last = last_places[color * 0x9E3779B1U >> (32 - hash_bits)];
            const unsigned distance = static_cast<std::uint16_t>(at - last);
            last = static_cast<std::uint16_t>(at);
            // Compared first, as only this is seldom a surprise to the processor.
            if (pixel_at(bytes + at - distance) != color || distance - 1 >= farthest) {
                pixel(color);
                at += 4;
                continue;
            }
            const std::size_t most = std::min(end - at, longest);
            unsigned length = 4;
            while (length < most &&
                   pixel_at(bytes + at + length) == pixel_at(bytes + at + length - distance)) {
                length += 4;
            }
            repeat(DeflateNumber(257, length - 3, 2), DeflateNumber(0, distance - 1, 1));
            at += length;
        }
    }
}

/// Starts a block, and gives the length of each of its codes in four bits.
void put_deflate_header(DeflateWriter& writer, std::span<const DeflateBits> literals,
                        std::span<const DeflateBits> distances) {
    constexpr unsigned length_symbols = 19;
    writer.put({0b100, 3});
    writer.put({literals.size() - 257, 5});
    writer.put({distances.size() - 1, 5});
    writer.put({length_symbols - 4, 4});
    for (unsigned index = 0; index < length_symbols; ++index) {
        // The first three stand for runs.
        writer.put({index < 3 ? 0U : 4U, 3});
    }
    for (const auto codes : {literals, distances}) {
        for (const DeflateBits& code : codes) {
            writer.put(mirrored_code(code.count, 4));
        }
    }
}

}  // namespace

std::string deflate_pixels(std::span<const std::uint8_t> rows, std::int64_t width,
                           bool finds_repeats) {
    constexpr std::size_t end_of_block = 256;
    std::vector<std::uint64_t> literal_counts(286);
    std::vector<std::uint64_t> distance_counts(30);
    std::uint64_t bits = 0;
    find_pixel_repeats(
        rows, width, finds_repeats, [&](unsigned byte) { ++literal_counts[byte]; },
        [&](std::uint32_t pixel) {
            ++literal_counts[pixel & 255];
            ++literal_counts[pixel >> 8 & 255];
            ++literal_counts[pixel >> 16 & 255];
            ++literal_counts[pixel >> 24];
        },
        [&](const DeflateNumber& length, const DeflateNumber& distance) {
            ++literal_counts[length.symbol];
            ++distance_counts[distance.symbol];
            bits += length.rest.count + distance.rest.count;
        });
    literal_counts[end_of_block] = 1;
    const std::vector<DeflateBits> literal_codes = huffman_codes(literal_counts);
    const std::vector<DeflateBits> distance_codes = huffman_codes(distance_counts);
    const DeflateBits* const literals = literal_codes.data();
    const DeflateBits* const distances = distance_codes.data();
    for (std::size_t symbol = 0; symbol < literal_counts.size(); ++symbol) {
        bits += literal_counts[symbol] * literals[symbol].count;
    }
    for (std::size_t symbol = 0; symbol < distance_counts.size(); ++symbol) {
        bits += distance_counts[symbol] * distances[symbol].count;
    }

    constexpr std::size_t room_at_the_end = 16;
    std::string result(pixel_deflate_header + bits / 8 + room_at_the_end, '\0');
    DeflateWriter header(result.data());
    put_deflate_header(header, literal_codes, distance_codes);
    // A copy that no other function sees can stay in registers.
    DeflateWriter writer = header;
    find_pixel_repeats(
        rows, width, finds_repeats, [&](unsigned byte) { writer.put(literals[byte]); },
        [&](std::uint32_t pixel) {
            writer.put(literals[pixel & 255]
                           .then(literals[pixel >> 8 & 255])
                           .then(literals[pixel >> 16 & 255].then(literals[pixel >> 24])));
        },
        [&](const DeflateNumber& length, const DeflateNumber& distance) {
            writer.put(literals[length.symbol]
                           .then(length.rest)
                           .then(distances[distance.symbol].then(distance.rest)));
        });
    // An empty stored block ends at a byte's edge.
    writer.put(literals[end_of_block].then({0, 3}));
    writer.fill_byte();
    writer.put({0xFFFF0000, 32});
    result.resize(writer.end() - result.data());
    return result;
}

}  // namespace lightwell::io
