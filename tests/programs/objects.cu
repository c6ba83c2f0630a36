#include "check.h"

struct Shape {
    __device__ virtual ~Shape() {}
    __device__ virtual int area() const = 0;
};
struct Square : Shape {
    __device__ Square(int length) : side(length) {}
    __device__ int area() const override { return side * side; }
    int side;
};

__global__ void create(Shape** shapes) { shapes[threadIdx.x] = new Square(threadIdx.x); }
__global__ void measure(Shape** shapes, int (*change)(int), int* out) {
    out[threadIdx.x] = change(shapes[threadIdx.x]->area());
    delete shapes[threadIdx.x];
}

__device__ int negate(int x) { return -x; }
__device__ int (*negation)(int) = negate;

int main() {
    Shape** shapes = onDevice<Shape*>(40);
    int *out = managed<int>(40), (*change)(int);
    OK(cudaMemcpyFromSymbol(&change, negation, sizeof change));
    create<<<1, 40>>>(shapes);
    measure<<<1, 40>>>(shapes, change, out);
    OK(cudaDeviceSynchronize());
    FOR_ALL(i, 40, out[i] == -i * i);
    return verdict();
}
