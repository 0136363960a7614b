// SPDX-License-Identifier: GPL-2.0-or-later
/* Has stb make a map from noise, find its islands and compress it, and synthesise a tone. */
#include <stdio.h>
#include <stdlib.h>

#define STB_CONNECTED_COMPONENTS_IMPLEMENTATION
#define STBCC_GRID_COUNT_X_LOG2 4
#define STBCC_GRID_COUNT_Y_LOG2 4
#define STB_DXT_IMPLEMENTATION
#define STB_HEXWAVE_IMPLEMENTATION
#define STB_PERLIN_IMPLEMENTATION
#include <stb/stb_connected_components.h>
#include <stb/stb_dxt.h>
#include <stb/stb_hexwave.h>
#include <stb/stb_perlin.h>

#define SIDE 16

static unsigned char map[SIDE * SIDE], pixels[SIDE * SIDE], block[16];
static float samples[200];

int main(int argc, char **argv)
{
	stbcc_grid *grid = malloc(stbcc_grid_sizeof());
	HexWave wave;
	int sum = 0;

	for (int i = 0; i < SIDE * SIDE; i++) {
		int row = i / SIDE;
		float x = (float)(i % SIDE) / 3, y = (float)row / 3;
		float height = i % 7 ? stb_perlin_noise3_wrap_nonpow2(x, y, 0.5F, 5, 0, 0, 1) :
				       stb_perlin_ridge_noise3(x, y, 0, 2, 0.5F, 1, argc + 1);

		map[i] = height > 0.1F;
		pixels[i] = i < 3 * SIDE * 4 ? (unsigned char)(128 + 100 * height) : 7;
	}
	stbcc_init_grid(grid, map, SIDE, SIDE);
	for (int i = 0; i < 6 * argc; i++) {
		stbcc_update_grid(grid, 2 * i + 1, i + 3, i & 1);
		sum += stbcc_query_grid_node_connection(grid, i, 0, 7, 2 * i);
	}
	for (size_t i = 0; i < sizeof(pixels); i += 64) {
		stb_compress_dxt_block(block, pixels + i, argc, (int)(i / 32) & STB_DXT_HIGHQUAL);
		sum += block[9];
		stb_compress_bc5_block(block, pixels + i);
	}
	hexwave_init(8, 4 * argc, NULL);
	hexwave_create(&wave, argc, 0.3F, 0.5F, 0.1F);
	hexwave_generate_samples(samples, 100, &wave, 0.03F);
	hexwave_change(&wave, 0, 0, 0, 0);
	hexwave_generate_samples(samples + 100, 100, &wave, 0.05F);
	hexwave_shutdown(NULL);
	free(grid);
	return printf("%d %d %.2f\n", sum, block[3], samples[150]) < 0;
}
