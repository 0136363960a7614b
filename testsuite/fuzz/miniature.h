/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Lets a small program pass for a kernel or a module, which are too large to fuzz. It also has the
 * names that the scripts of images.c ask for.
 */
#define MODULE_FACT(name, text) \
	static const char name[] __attribute__((used, section(".modinfo"), aligned(1))) = text

MODULE_FACT(module_name, "name=miniature");
MODULE_FACT(module_magic, "vermagic=9.9 SMP");

const char linux_banner[] = "Linux version 9.9 (miniature)\n";

__asm__(".pushsection .text\n.globl _stext, _etext, _printk\n_stext: _printk: nop\n"
	".subsection 9\n_etext: nop\n.popsection");

struct trace_event_class {
	const char *system;
} event_class_tick = { "miniature" };

struct trace_event_call {
	struct trace_event_class *class;
} event_tick = { &event_class_tick };

typedef struct Item {
	int id : 20;
	enum colour {
		RED,
		BLUE = -1
	} colour;
	union {
		const struct Item *next;
		char label[2][4];
	};
	double (*weigh)(struct Item *item);
} item_t;

item_t stock;

int __traceiter_tick(void *data, item_t *item, enum colour colour)
{
	return item->colour == colour;
}

static const int tick_pointer __attribute__((used, section("__tracepoints_ptrs")));
