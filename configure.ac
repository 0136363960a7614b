AC_PREREQ([2.69])
AC_INIT([Tapline], [0.1.0], [], [tapline])
AC_CONFIG_SRCDIR([translator/main.c])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_HEADERS([config.h])
AM_INIT_AUTOMAKE([1.16 foreign subdir-objects nostdinc -Wall -Wno-portability])
AM_SILENT_RULES([yes])

dnl Everything that is missing is gathered, so that one command installs it all.
missing=
AC_DEFUN([TAPLINE_LACKS], [missing="$missing $1"])

AC_CHECK_PROGS([any_compiler], [$CC gcc cc clang])
AS_IF([test -z "$any_compiler$CC"],
	[AC_MSG_ERROR([there is no C compiler: install the packages gcc and libc6-dev])])
AC_PROG_CC
AM_PROG_AR
AC_PROG_RANLIB
AC_PROG_LN_S

AC_CHECK_PROG([LEX], [flex], [flex])
AS_IF([test -z "$LEX"], [TAPLINE_LACKS([flex])])
AC_CHECK_PROG([BISON], [bison], [bison])
AS_IF([test -z "$BISON"], [TAPLINE_LACKS([bison])])

dnl TAPLINE_LIBRARY(HEADER, LIBRARY, FUNCTION, IF-MISSING)
AC_DEFUN([TAPLINE_LIBRARY],
	[AC_CHECK_HEADER([$1], [AC_CHECK_LIB([$2], [$3], [:], [$4])], [$4])])

TAPLINE_LIBRARY([libelf.h], [elf], [elf_memory], [TAPLINE_LACKS([libelf-dev])])
TAPLINE_LIBRARY([elfutils/libdwfl.h], [dw], [dwelf_elf_begin], [TAPLINE_LACKS([libdw-dev])])
TAPLINE_LIBRARY([libiberty/libiberty.h], [iberty], [xmemdup], [TAPLINE_LACKS([libiberty-dev])])
TAPLINE_LIBRARY([bpf/btf.h], [bpf], [btf__add_enum64], [TAPLINE_LACKS([libbpf-dev])])
TAPLINE_LIBRARY([archive.h], [archive], [archive_read_new], [TAPLINE_LACKS([libarchive-dev])])
TAPLINE_LIBRARY([libdeflate.h], [deflate], [libdeflate_zlib_decompress], [TAPLINE_LACKS([libdeflate-dev])])
TAPLINE_LIBRARY([jansson.h], [jansson], [json_dumpf], [TAPLINE_LACKS([libjansson-dev])])
TAPLINE_LIBRARY([unistr.h], [unistring], [u8_check], [TAPLINE_LACKS([libunistring-dev])])
TAPLINE_LIBRARY([Zydis/Zydis.h], [Zydis], [ZydisDecoderDecodeOperands], [TAPLINE_LACKS([libzydis-dev])])
TAPLINE_LIBRARY([seccomp.h], [seccomp], [seccomp_export_bpf], [TAPLINE_LACKS([libseccomp-dev])])
TAPLINE_LIBRARY([zlib.h], [z], [crc32_z], [TAPLINE_LACKS([zlib1g-dev])])
TAPLINE_LIBRARY([zstd.h], [zstd], [ZSTD_decompress], [TAPLINE_LACKS([libzstd-dev])])
TAPLINE_LIBRARY([xxhash.h], [xxhash], [XXH3_128bits], [TAPLINE_LACKS([libxxhash-dev])])

AC_MSG_CHECKING([whether programs can be linked statically])
saved_LDFLAGS=$LDFLAGS
LDFLAGS="$LDFLAGS -static"
AC_LINK_IFELSE([AC_LANG_PROGRAM()], [AC_MSG_RESULT([yes])],
	[AC_MSG_RESULT([no]); TAPLINE_LACKS([libc6-dev])])
LDFLAGS=$saved_LDFLAGS

AS_IF([test -n "$missing"],
	[AC_MSG_ERROR([these packages are missing:$missing
On Debian, run: sudo apt-get install$missing])])

AC_CHECK_LIB([cmocka], [_cmocka_run_group_tests], [:],
	[AC_MSG_NOTICE([make check will need the package libcmocka-dev])])

AC_ARG_ENABLE([werror], [AS_HELP_STRING([--enable-werror], [make compiler warnings fatal])])
AM_CONDITIONAL([WERROR], [test "$enable_werror" = yes])

AC_CONFIG_FILES([Makefile])
AC_OUTPUT
