// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Finds a key and signs a module with it. A signed module is never cached, so no key's work
 * outlives its use.
 */
#include "translator/build/signing.h"

#include "common/file.h"
#include "locations.h"
#include "translator/base/options.h"
#include "translator/base/process.h"
#include "translator/kernel/kernel.h"
#include "translator/toolchain/builder.h"

static const struct signing_key usual_keys[] = {
	{ TAPLINE_SYSCONFDIR "/tapline/signing.key", TAPLINE_SYSCONFDIR "/tapline/signing.der" },
	/* DKMS's, on Debian and Arch; on Ubuntu; and that of Fedora's akmods. */
	{ "/var/lib/dkms/mok.key", "/var/lib/dkms/mok.pub" },
	{ "/var/lib/shim-signed/mok/MOK.priv", "/var/lib/shim-signed/mok/MOK.der" },
	{ "/etc/pki/akmods/private/private_key.priv", "/etc/pki/akmods/certs/public_key.der" },
};

struct signing_key own_signing_key(void)
{
	return usual_keys[0];
}

bool find_signing_key(struct compilation *cx, struct signing_key *found)
{
	const struct options *options = cx->options;

	*found = (struct signing_key){ options->sign_key, options->sign_certificate ?
								  options->sign_certificate :
								  options->sign_key };
	for (size_t i = 0; !found->key && i < ARRAY_SIZE(usual_keys); i++) {
		if (file_exists(usual_keys[i].certificate))
			*found = usual_keys[i];
	}
	return found->key;
}

static const char *sign_file_path(struct compilation *cx)
{
	return arena_printf(cx, "%s/scripts/sign-file", cx->kernel->build_folder);
}

static bool check_readable(const char *what, const char *path)
{
	if (starts_with(path, "pkcs11:") || !access(path, R_OK))
		return true;
	report_error("cannot read the signing %s %s: %m", what, path);
	report_hint("check the path; a key that is root's needs sudo");
	return false;
}

bool check_signing(struct compilation *cx)
{
	struct signing_key found;

	if (!find_signing_key(cx, &found)) {
		report_error("this machine has no key for signing modules");
		report_hint("name one with --sign-key=FILE; docs/production.md says how to "
			    "make and enrol one");
		return false;
	}
	if (!check_readable("key", found.key) ||
	    !check_readable("certificate", found.certificate) ||
	    !kernel_check_headers(cx, cx->kernel))
		return false;
	if (!access(sign_file_path(cx), X_OK))
		return true;
	report_error("kernel %s has no scripts/sign-file among its headers", cx->kernel->release);
	report_hint(
		"a kernel without CONFIG_MODULE_SIG checks no signature, so do not sign for it");
	return false;
}

/* sign-file would take a path that starts with a dash for an option. */
static void add_path(char ***words, const char *path)
{
	add_word(words, "%s%s", *path == '-' ? "./" : "", path);
}

static bool run_sign_file(const struct builder *builder, const char *module)
{
	struct compilation *cx = builder->cx;
	const char *hash = kernel_option(cx, cx->kernel, "CONFIG_MODULE_SIG_HASH");
	AUTO_WORDS char **words = NULL;
	AUTO_FREE char *log = NULL;
	struct signing_key found;

	find_signing_key(cx, &found);
	add_word(&words, "%s", sign_file_path(cx));
	add_word(&words, "%s", *hash ? hash : "sha256");
	add_path(&words, found.key);
	add_path(&words, found.certificate);
	add_word(&words, "%s", module);
	/* The environment has the passphrase, and OpenSSL's settings for a token. */
	if (run_logged(cx, words, environ, ".", in_folder(builder, "log")))
		return true;
	if (was_interrupted())
		return false;
	log = read_file(in_folder(builder, "log"), NULL);
	fputs(log ? log : "", stderr);
	report_error("sign-file could not sign with the key %s and the certificate %s", found.key,
		     found.certificate);
	report_hint("give --sign-key a private key in PEM, and --sign-cert its certificate; put a "
		    "passphrase in KBUILD_SIGN_PIN");
	return false;
}

static bool sign_in_folder(const struct builder *builder, struct module_file *module)
{
	const char *path = in_folder(builder, "module.ko");

	if (!replace_file(path, module->data, module->size)) {
		report_error("cannot write in %s: %m", builder->folder);
		report_hint("make room there, or set TMPDIR to another folder");
		return false;
	}
	module_file_deinit(module);
	return run_sign_file(builder, path) && module_file_init(module, path);
}

bool sign_module(struct compilation *cx, struct module_file *module)
{
	struct builder builder = { .cx = cx };
	bool ok = begin_folder(&builder) && sign_in_folder(&builder, module);

	end_folder(&builder, false);
	return ok;
}
