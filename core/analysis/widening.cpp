#include "core/analysis/widening.h"

#include "core/analysis/machine_costs.h"
#include "core/detail/requests.h"
#include "core/machine/hints.h"

namespace gg {
namespace {

struct PtxAddress : NamedAddress {
    PtxAddress(const Detail& detail, const Site& site)
        : NamedAddress(detail.listing[site.instruction].text), kind(site.kind) {}

    Site::Kind kind;
};

/// Of the wide accesses next to an address, the one whose bytes hold it. Its base is taken to be aligned, or else to
/// lie so that the wide access starts at the site that has kept it.
int wideSiteOf(const PtxAddress& own, const std::multimap<PtxAddress, int>& wide, const std::vector<Widening>& all) {
    int best = -1;
    PtxAddress from = own;
    from.offset -= 16;
    for (auto other = wide.upper_bound(from); other != wide.end(); ++other) {
        const auto& [address, site] = *other;
        const int bytes = all[site].bytes;
        if (address.base != own.base || address.offset >= own.offset + 16) break;
        if (address.kind != own.kind) continue;
        if ((address.offset & -bytes) == (own.offset & -bytes)) return site;
        if (best < 0 && std::abs(address.offset - own.offset) < bytes) best = site;
    }
    return best;
}

} // namespace

std::vector<Widening> wideningsOf(const Launch& launch) {
    const Detail& detail = launch.detail.value();
    std::vector<Widening> all;
    all.reserve(detail.sites.size());
    for (const Site& site : detail.sites) all.push_back({site.wideBytes, site.wideOffset > 0});
    if (!launch.machineCode) return all;

    const MachineOutline outline(*launch.machineCode, detail.sites, detail.listing);
    std::multimap<PtxAddress, int> wide;
    for (int number = 0; number < std::ssize(all); ++number) {
        const Site& site = detail.sites[number];
        const Mnemonic ptx(detail.listing[site.instruction].text);
        if (!site.isAccess() || site.via != Site::Via::Lanes || !ptx.is("ld", "st")) continue;
        const int bytes = machineWidthOf(outline, number);
        all[number] = {bytes > site.bytes ? bytes : 0, bytes == 0};
        if (bytes > site.bytes) wide.emplace(PtxAddress(detail, site), number);
    }
    for (std::size_t number = 0; number < all.size(); ++number)
        if (Widening& own = all[number]; own.isAbsorbed) {
            own.into = wideSiteOf({detail, detail.sites[number]}, wide, all);
            if (own.into >= 0) own.bytes = all[own.into].bytes;
        }
    return all;
}

std::optional<int> conflictsOnceWidened(const Detail& detail, const Event& event, int bytes) {
    if (bytes == 0) return std::nullopt;
    const auto places = detail.placesOf(event);
    const Bits offset = places[firstLane(event.acting)] % bytes;
    if (lanesWhere(event.acting, [&](int lane) { return places[lane] % bytes != offset; }) != 0) return std::nullopt;
    const BankUse use = banksOf(widenedPlaces(detail, event, bytes), event.acting, bytes,
                                detail.sites[event.site].kind == Site::Kind::Load);
    return use.wavefronts - use.least;
}

std::vector<bool> sitesCuredByWidening(const Detail& detail) {
    constexpr int enoughEvents = 8;
    std::vector<bool> isCured(detail.sites.size());
    std::vector<int> seen(detail.sites.size());
    const auto isCuredAt = [&](const Event& event) {
        const Site& site = detail.sites[event.site];
        return site.isAccess() && conflictsOnceWidened(detail, event, site.wideBytes) == 0 &&
               std::cmp_equal(detail.placesOf(event)[firstLane(event.acting)] % site.wideBytes, site.wideOffset);
    };
    for (const auto& block : detail.blocks)
        for (const auto& warp : block.warps)
            for (const auto& event : warp.events)
                if (const int earlier = seen[event.site]++; earlier < enoughEvents)
                    isCured[event.site] = (earlier == 0 || isCured[event.site]) && isCuredAt(event);
    return isCured;
}

} // namespace gg
