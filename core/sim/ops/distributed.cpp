// What is special to clusters: their barrier, and the addresses of another block's shared memory.
#include "core/sim/cluster.h"
#include "core/sim/form.h"

#include <utility>

namespace gg::sim {
namespace {

Action clusterBarrierStep(Form& form) {
    const int step = form.takeOneOf({".arrive", ".wait"});
    if (step < 0) return nullptr;
    const bool isRelaxed = form.takeOneOf({".relaxed", ".release", ".acquire"}) == 0;
    form.take(".aligned");
    form.endsBasicBlock = true;
    // Both steps took about 750 cycles on an H100. Most of that is put down to making earlier writes seen.
    const float arrival = isRelaxed ? 20 : 550;
    form.costs(2, step == 0 ? arrival : 200);
    form.symbols.program.hasClusterBarrier = true;
    return step == 0 ? Cluster::arrive : Cluster::wait;
}

/// `function` gets the block, the address and the next operand, if the instruction has one.
Action ofAddress(Form& form, Slot second, auto function) {
    return [=, target = form.out(), address = form.in(1)](Warp& warp, Mask lanes) {
        forEachLane(lanes, [&](int lane) {
            warp.set(target, lane, function(warp.block, warp.get(address, lane), warp.get(second, lane)));
        });
    };
}

/// As on a GPU, an address that is mapped to the block's own rank stays what it is.
Action mapAddress(Form& form) {
    return ofAddress(form, form.in(2, u32),
                     [isGeneric = !form.take(".shared::cluster")](const Block& block, Bits address, Bits rank) {
                         return isGeneric || std::cmp_not_equal(rank, block.rank) ? inRank(block.program, address, rank)
                                                                                  : withoutRank(block.program, address);
                     });
}

} // namespace

Action decodeCluster(Form& form) {
    if (form.is("barrier") && form.take(".cluster")) return clusterBarrierStep(form);
    if (form.is("mapa")) return mapAddress(form);
    if (!form.is("getctarank")) return nullptr;
    form.take(".shared::cluster");
    return ofAddress(form, {}, [](const Block& block, Bits address, Bits) {
        const int named = namedRank(block.program, address);
        return named < 0 ? block.rank : named;
    });
}

} // namespace gg::sim
