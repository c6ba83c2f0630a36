#include "check.h"

#include <thrust/device_vector.h>
#include <thrust/scan.h>
#include <thrust/sequence.h>
#include <thrust/sort.h>

int main() {
    const int n = 20011;
    thrust::device_vector<int> values(n);
    thrust::sequence(values.begin(), values.end());
    thrust::transform(values.begin(), values.end(), values.begin(),
                      [] __host__ __device__(int i) { return i * 7919 % n; });
    thrust::sort(values.begin(), values.end());
    EXPECT(values[0] == 0 && values[12345] == 12345);
    EXPECT(thrust::reduce(values.begin(), values.end()) == n * (n - 1) / 2);
    thrust::inclusive_scan(values.begin(), values.end(), values.begin());
    EXPECT(values[10000] == 50005000);
    return verdict();
}
