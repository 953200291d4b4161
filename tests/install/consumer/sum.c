/* Prints sum(a * b + 1) through the C interface. */
#include <arrayfire.h>
#include <stdio.h>

int main(void) {
    const float first[] = {1, 2, 3}, second[] = {4, 5, 6};
    const dim_t length = 3;
    af_array a = 0, b = 0, one = 0, product = 0, total = 0;
    double sum = 0;
    if (af_create_array(&a, first, 1, &length, f32) ||
        af_create_array(&b, second, 1, &length, f32) || af_constant(&one, 1, 1, &length, f32) ||
        af_mul(&product, a, b, false) || af_add(&total, product, one, false) ||
        af_sum_all(&sum, NULL, total))
        return 1;
    printf("%g\n", sum);
    return 0;
}
