// Prepended to every kernel. No kernel uses a barrier, a shuffle or shared memory, so the same
// source also builds for the host, where the tests can run it without a GPU.

typedef long long Index;  // Every argument is one of these or a pointer.
typedef unsigned int Word;

#define KERNEL extern "C" __global__ void

// A grid-stride loop: shares 0 .. count - 1 among however many threads were launched.
#define FOR_EACH(item, count)                                                        \
    for (Index item = (Index)blockIdx.x * blockDim.x + threadIdx.x; item < (count); \
         item += (Index)gridDim.x * blockDim.x)
