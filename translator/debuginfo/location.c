// SPDX-License-Identifier: GPL-2.0-or-later
/* What holds of locations, wherever they come from. */
#include "translator/debuginfo/location.h"

#include <inttypes.h>

struct location location_of_whole(struct compilation *cx, enum piece_kind kind,
				  const struct formula *formula)
{
	struct location location = { 0 };

	PUSH(cx, location.pieces, ((struct piece){ kind, WHOLE_VARIABLE, formula }));
	return location;
}

bool location_exists(const struct location *location)
{
	FOR_EACH(piece, location->pieces) {
		if (piece.kind != PIECE_MISSING)
			return true;
	}
	return false;
}

void location_print(FILE *out, const struct location *location)
{
	FOR_EACH(piece, location->pieces) {
		fprintf(out, "{%d %" PRIx64 " %" PRId64, piece.kind, piece.bit_count,
			piece.pointee_offset);
		if (piece.formula)
			formula_print(out, piece.formula);
		if (piece.pointee)
			location_print(out, piece.pointee);
		fputc('}', out);
	}
}
