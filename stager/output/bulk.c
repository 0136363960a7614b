// SPDX-License-Identifier: GPL-2.0-or-later
/* Writes output as numbered packets, in a file for each CPU. */
#include "stager/output/bulk.h"

struct packet {
	uint8_t magic[4];
	uint32_t sequence;
	uint32_t length;
	char text[];
};

bool bulk_init(struct bulk *bulk, const struct run_options *options)
{
	uint32_t cpus = (uint32_t)sysconf(_SC_NPROCESSORS_CONF);

	*bulk = (struct bulk){ .files = xcalloc(cpus, sizeof(*bulk->files)) };
	while (bulk->file_count < cpus) {
		uint32_t cpu = bulk->file_count++;
		AUTO_FREE char *pattern = options->output ?
						  text_printf("%s_%u", options->output, cpu) :
						  text_printf("stpd_cpu%u", cpu);

		if (!output_init(&bulk->files[cpu], pattern, options->rotation))
			return false;
	}
	return true;
}

void bulk_deinit(struct bulk *bulk)
{
	for (uint32_t i = 0; i < bulk->file_count; i++)
		output_deinit(&bulk->files[i]);
	free(bulk->files);
}

const struct output *bulk_write(struct bulk *bulk, uint32_t cpu, const char *text, size_t size)
{
	struct output *file = &bulk->files[cpu % bulk->file_count];
	AUTO_FREE struct packet *packet = xmalloc(sizeof(*packet) + size);

	*packet = (struct packet){ .magic = { 0xf0, 0x9f, 0xa9, 0xba },
				   .sequence = ++bulk->sequence,
				   .length = (uint32_t)size };
	memcpy(packet->text, text, size);
	output_write_whole(file, packet, sizeof(*packet) + size);
	return file;
}
