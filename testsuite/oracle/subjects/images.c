// SPDX-License-Identifier: GPL-2.0-or-later
/* Has stb write a small picture in each of its formats, read that back and resize it. */
#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_RESIZE_IMPLEMENTATION
#define STB_IMAGE_WRITE_IMPLEMENTATION
#define STBI_NO_SIMD
#include <stb/stb_image.h>
#include <stb/stb_image_resize.h>
#include <stb/stb_image_write.h>

#define WIDTH 11
#define HEIGHT 9

static unsigned char file[1 << 16], pixels[WIDTH * HEIGHT * 4], smaller[sizeof(pixels)];
static int length;
static long sum;
/* The compiler must not know the input. */
static volatile int width = WIDTH, height = HEIGHT, quality = 80;

static void append(void *unused, void *data, int size)
{
	memcpy(file + length, data, (size_t)size);
	length += size;
}

static void read_back(int wanted)
{
	int columns, rows, channels;
	unsigned char *image =
		stbi_load_from_memory(file, length, &columns, &rows, &channels, wanted);

	if (!image || !stbi_info_from_memory(file, length, &columns, &rows, &channels))
		exit(1);
	sum += image[columns * rows / 2];
	stbi_image_free(image);
	length = 0;
}

int main(int argc, char **argv)
{
	static float light[WIDTH * HEIGHT * 3];

	for (size_t i = 0; i < sizeof(pixels); i++)
		pixels[i] = (unsigned char)(i % 50 < 20 ? 7 : i * i / 5);
	for (size_t i = 0; i < sizeof(light) / sizeof(*light); i++)
		light[i] = (float)pixels[i] / 100;
	for (int channels = argc; channels <= 4; channels += 1 + (channels == 1)) {
		stbi_write_png_to_func(append, NULL, width, height, channels, pixels, 0);
		read_back(5 - channels);
		stbi_write_bmp_to_func(append, NULL, width, height, channels, pixels);
		read_back(0);
		stbi_write_tga_to_func(append, NULL, width, height, channels, pixels);
		read_back(2);
	}
	stbi_write_jpg_to_func(append, NULL, width, height, argc + 2, pixels, quality);
	read_back(4);
	stbi_write_hdr_to_func(append, NULL, width, height, argc + 2, light);
	read_back(3);
	stbir_resize_uint8(pixels, width, height, 0, smaller, width - 4, height + 2, 0, argc + 2);
	printf("%ld\n", sum + smaller[9]);
	return 0;
}
