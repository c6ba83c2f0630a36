// Instructions from sm_100 on. y holds 0, 1 and 2.
#define OF_THREE(name, a, b, c)                                                                                        \
    [&] {                                                                                                              \
        float d;                                                                                                       \
        asm(name " %0, %1, %2, %3;" : "=f"(d) : "f"(a), "f"(b), "f"(c));                                               \
        return d;                                                                                                      \
    }()

extern "C" __global__ void newerForms(const float* y) {
    const float nan = y[0] / y[0];
    printf("max %g %g %g, ", OF_THREE("max.f32", y[0], y[1], y[2]), OF_THREE("max.f32", nan, y[2], y[1]),
           OF_THREE("max.abs.f32", y[0], y[1], -y[2]));
    printf("min %g %g %g, ", OF_THREE("min.f32", y[0], y[1], -y[2]), OF_THREE("min.abs.f32", -y[2], -y[1], y[0]),
           OF_THREE("min.NaN.f32", y[0], y[1], nan));

    const unsigned short two = 0x4000 + y[0], oneAndAHalf = 0x3fc0 + y[0]; // A half and a bfloat16
    float sum, difference, fused, other;
    asm("add.f32.f16 %0, %1, %2;" : "=f"(sum) : "h"(two), "f"(y[1]));
    asm("sub.f32.f16 %0, %1, %2;" : "=f"(difference) : "h"(two), "f"(y[1]));
    asm("fma.rn.f32.f16 %0, %1, %1, %2;" : "=f"(fused) : "h"(two), "f"(y[1]));
    asm("add.f32.bf16 %0, %1, %2;" : "=f"(other) : "h"(oneAndAHalf), "f"(y[1]));
    printf("half %g %g %g, bfloat %g, ", sum, difference, fused, other);

    const float2 pair = __ffma2_rn(__fadd2_rn({y[1], y[2]}, {y[2], y[2]}), {y[2], -y[1]}, {y[1], y[0]});
    printf("pair %g %g\n", pair.x, pair.y);
}
