// SPDX-License-Identifier: GPL-2.0-or-later
/* Has stb pack and draw some letters of the font that is named. */
#include <stdio.h>

#define STB_RECT_PACK_IMPLEMENTATION
#include <stb/stb_rect_pack.h>
#define STB_TRUETYPE_IMPLEMENTATION
#include <stb/stb_truetype.h>

#define SIDE 64

static unsigned char font[1 << 20], atlas[SIDE * SIDE];
/* The compiler must not know the input. */
static volatile int size = 9, letters = 5;

int main(int argc, char **argv)
{
	FILE *file = fopen(argv[argc - 1], "rb");
	stbtt_packedchar packed[16];
	stbtt_pack_context packing;
	stbtt_fontinfo info;
	int sum = 0, width, height;
	float scale;

	if (!file || !fread(font, 1, sizeof(font), file) || fclose(file) ||
	    !stbtt_InitFont(&info, font, stbtt_GetFontOffsetForIndex(font, 0)))
		return 1;
	scale = stbtt_ScaleForPixelHeight(&info, (float)size);
	stbtt_PackBegin(&packing, atlas, SIDE, SIDE, 0, 1, NULL);
	stbtt_PackSetOversampling(&packing, (unsigned int)argc, (unsigned int)argc);
	stbtt_PackFontRange(&packing, font, 0, (float)size, 'a', letters, packed);
	stbtt_PackEnd(&packing);
	for (int letter = 0xc0; letter < 0xc0 + letters; letter += 2) {
		stbtt_FreeBitmap(stbtt_GetCodepointBitmap(&info, scale, scale, letter, &width,
							  &height, NULL, NULL),
				 NULL);
		sum += width + stbtt_GetCodepointKernAdvance(&info, letter, 'V');
	}
	stbtt_FreeSDF(stbtt_GetCodepointSDF(&info, scale, 'r', 1, 128, 32, &width, &height, NULL,
					    NULL),
		      NULL);
	printf("%d\n", sum + height + atlas[SIDE * 4 + 3]);
	return 0;
}
