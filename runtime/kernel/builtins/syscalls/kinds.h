/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The kinds of argument that system calls take. The translator's table names them in lower case. */
#ifndef TAPLINE_KERNEL_BUILTINS_SYSCALLS_KINDS_H
#define TAPLINE_KERNEL_BUILTINS_SYSCALLS_KINDS_H

#include "runtime/abi/site_data.h"

/* Which variables an alias sets for an argument called x. */
enum tl_style {
	TL_STYLE_NUMBER, /* x */
	TL_STYLE_SYMBOLIC, /* x, x_str */
	TL_STYLE_STRING, /* x, x_unquoted */
	TL_STYLE_RECORD, /* x_uaddr, x_str */
};

/* KIND(name, width, style) */
#define TL_PLAIN_KINDS(KIND)                                                                   \
	KIND(INT, INT, NUMBER)                                                                 \
	KIND(UINT, UNSIGNED, NUMBER)                                                           \
	KIND(LONG, LONG, NUMBER)                                                               \
	KIND(ULONG, WORD, NUMBER)                                                              \
	KIND(HEX, WORD, NUMBER)                                                                \
	KIND(MODE, UNSIGNED, NUMBER)                                                           \
	KIND(CREATE_MODE, UNSIGNED, NUMBER) /* shown if the argument before asks for a file */ \
	KIND(OFFSET, WORD, NUMBER) /* takes two words from a 32-bit caller */                  \
	KIND(POSITION, WORD, NUMBER) /* takes two words from any caller */                     \
	KIND(FILE_MODE, UNSIGNED, SYMBOLIC)                                                    \
	KIND(OPTION, INT, SYMBOLIC) /* of a socket; the argument before is the level */        \
	KIND(PROTOCOL, INT, SYMBOLIC) /* two after the address family */                       \
	KIND(STRING, WORD, STRING)                                                             \
	KIND(BUFFER, WORD, RECORD) /* the next argument is its length */                       \
	KIND(ARGV, WORD, RECORD)                                                               \
	KIND(SOCKADDR, WORD, RECORD) /* the next argument is its length */                     \
	KIND(SIGSET, WORD, RECORD)                                                             \
	KIND(SIGACTION, WORD, RECORD)

/* Structures of numbers: see records.c. */
#define TL_RECORD_KINDS(KIND)          \
	KIND(TIMESPEC, WORD, RECORD)   \
	KIND(TIMEVAL, WORD, RECORD)    \
	KIND(TIMESPECS, WORD, RECORD)  \
	KIND(TIMEVALS, WORD, RECORD)   \
	KIND(UTIMBUF, WORD, RECORD)    \
	KIND(TIMEZONE, WORD, RECORD)   \
	KIND(TIMEX, WORD, RECORD)      \
	KIND(RLIMIT, WORD, RECORD)     \
	KIND(RLIMIT64, WORD, RECORD)   \
	KIND(SIGINFO, WORD, RECORD)    \
	KIND(SIGSTACK, WORD, RECORD)   \
	KIND(SCHED_ATTR, WORD, RECORD) \
	KIND(USER_DESC, WORD, RECORD)

/* Named constants and flags: see constants.c. */
#define TL_CONSTANT_KINDS(KIND)                   \
	KIND(ACCESS, INT, SYMBOLIC)               \
	KIND(ACCESS_FLAGS, INT, SYMBOLIC)         \
	KIND(ARCH_PRCTL, INT, SYMBOLIC)           \
	KIND(AT_FLAGS, INT, SYMBOLIC)             \
	KIND(BPF, INT, SYMBOLIC)                  \
	KIND(CLOCK, INT, SYMBOLIC)                \
	KIND(CLONE, WORD, SYMBOLIC)               \
	KIND(DIRFD, INT, SYMBOLIC)                \
	KIND(DOMAIN, INT, SYMBOLIC)               \
	KIND(EPOLL_FLAGS, INT, SYMBOLIC)          \
	KIND(EPOLL_OP, INT, SYMBOLIC)             \
	KIND(EVENTFD_FLAGS, INT, SYMBOLIC)        \
	KIND(FADVICE, INT, SYMBOLIC)              \
	KIND(FALLOCATE, INT, SYMBOLIC)            \
	KIND(FAMILY, INT, SYMBOLIC)               \
	KIND(FANOTIFY_EVENTS, WORD, SYMBOLIC)     \
	KIND(FANOTIFY_FLAGS, UNSIGNED, SYMBOLIC)  \
	KIND(FANOTIFY_MARK, UNSIGNED, SYMBOLIC)   \
	KIND(FCNTL, INT, SYMBOLIC)                \
	KIND(FD_FLAGS, INT, SYMBOLIC)             \
	KIND(FLOCK, INT, SYMBOLIC)                \
	KIND(FUTEX, INT, SYMBOLIC)                \
	KIND(HANDLER, WORD, SYMBOLIC)             \
	KIND(ID_TYPE, INT, SYMBOLIC)              \
	KIND(INOTIFY_EVENTS, UNSIGNED, SYMBOLIC)  \
	KIND(INOTIFY_FLAGS, INT, SYMBOLIC)        \
	KIND(IOPRIO, INT, SYMBOLIC)               \
	KIND(IOPRIO_WHO, INT, SYMBOLIC)           \
	KIND(IP_OPTION, INT, SYMBOLIC)            \
	KIND(IP_PROTOCOL, INT, SYMBOLIC)          \
	KIND(IPC_FLAGS, INT, SYMBOLIC)            \
	KIND(IPC_KEY, INT, SYMBOLIC)              \
	KIND(IPV6_OPTION, INT, SYMBOLIC)          \
	KIND(ITIMER, INT, SYMBOLIC)               \
	KIND(KCMP, INT, SYMBOLIC)                 \
	KIND(KEXEC_FILE_FLAGS, WORD, SYMBOLIC)    \
	KIND(KEXEC_FLAGS, WORD, SYMBOLIC)         \
	KIND(KEYCTL, INT, SYMBOLIC)               \
	KIND(LEVEL, INT, SYMBOLIC)                \
	KIND(MADVICE, INT, SYMBOLIC)              \
	KIND(MAP_FLAGS, INT, SYMBOLIC)            \
	KIND(MBIND_FLAGS, UNSIGNED, SYMBOLIC)     \
	KIND(MEMBARRIER, INT, SYMBOLIC)           \
	KIND(MEMFD_FLAGS, UNSIGNED, SYMBOLIC)     \
	KIND(MEMPOLICY, INT, SYMBOLIC)            \
	KIND(MEMPOLICY_FLAGS, WORD, SYMBOLIC)     \
	KIND(MLOCK_FLAGS, INT, SYMBOLIC)          \
	KIND(MLOCKALL_FLAGS, INT, SYMBOLIC)       \
	KIND(MODULE_FLAGS, INT, SYMBOLIC)         \
	KIND(MOUNT_FLAGS, WORD, SYMBOLIC)         \
	KIND(MREMAP_FLAGS, WORD, SYMBOLIC)        \
	KIND(MSG_FLAGS, UNSIGNED, SYMBOLIC)       \
	KIND(MSGCTL, INT, SYMBOLIC)               \
	KIND(MSGOP_FLAGS, INT, SYMBOLIC)          \
	KIND(MSYNC_FLAGS, INT, SYMBOLIC)          \
	KIND(OPEN_FLAGS, INT, SYMBOLIC)           \
	KIND(PERF_FLAGS, WORD, SYMBOLIC)          \
	KIND(PKEY_RIGHTS, WORD, SYMBOLIC)         \
	KIND(PRCTL, INT, SYMBOLIC)                \
	KIND(PRIORITY_WHO, INT, SYMBOLIC)         \
	KIND(PROT, WORD, SYMBOLIC)                \
	KIND(PTRACE, LONG, SYMBOLIC)              \
	KIND(QUOTACTL, UNSIGNED, SYMBOLIC)        \
	KIND(RANDOM_FLAGS, UNSIGNED, SYMBOLIC)    \
	KIND(REBOOT, UNSIGNED, SYMBOLIC)          \
	KIND(RENAME_FLAGS, UNSIGNED, SYMBOLIC)    \
	KIND(RESOURCE, INT, SYMBOLIC)             \
	KIND(RUSAGE_WHO, INT, SYMBOLIC)           \
	KIND(RW_FLAGS, INT, SYMBOLIC)             \
	KIND(SCHED_POLICY, INT, SYMBOLIC)         \
	KIND(SECCOMP_FLAGS, UNSIGNED, SYMBOLIC)   \
	KIND(SECCOMP_OP, UNSIGNED, SYMBOLIC)      \
	KIND(SEMCTL, INT, SYMBOLIC)               \
	KIND(SHMAT_FLAGS, INT, SYMBOLIC)          \
	KIND(SHMCTL, INT, SYMBOLIC)               \
	KIND(SHUTDOWN, INT, SYMBOLIC)             \
	KIND(SIGACTION_FLAGS, UNSIGNED, SYMBOLIC) \
	KIND(SIGMASK_HOW, INT, SYMBOLIC)          \
	KIND(SIGNAL, INT, SYMBOLIC)               \
	KIND(SIGNALFD_FLAGS, INT, SYMBOLIC)       \
	KIND(SOCKET_FLAGS, INT, SYMBOLIC)         \
	KIND(SOCKET_OPTION, INT, SYMBOLIC)        \
	KIND(SOCKET_TYPE, INT, SYMBOLIC)          \
	KIND(SPLICE_FLAGS, UNSIGNED, SYMBOLIC)    \
	KIND(STATX_MASK, UNSIGNED, SYMBOLIC)      \
	KIND(SWAP_FLAGS, INT, SYMBOLIC)           \
	KIND(SYNC_FLAGS, UNSIGNED, SYMBOLIC)      \
	KIND(TCP_OPTION, INT, SYMBOLIC)           \
	KIND(TIMER_FLAGS, INT, SYMBOLIC)          \
	KIND(TIMERFD_FLAGS, INT, SYMBOLIC)        \
	KIND(UMOUNT_FLAGS, INT, SYMBOLIC)         \
	KIND(WAIT_FLAGS, INT, SYMBOLIC)           \
	KIND(WHENCE, INT, SYMBOLIC)               \
	KIND(XATTR_FLAGS, INT, SYMBOLIC)

#define TL_KINDS(KIND) TL_PLAIN_KINDS(KIND) TL_RECORD_KINDS(KIND) TL_CONSTANT_KINDS(KIND)

#define TL_KIND_ENUMERATOR(name, width, style) TL_KIND_##name,

enum tl_kind {
	TL_KIND_NONE,
	TL_KINDS(TL_KIND_ENUMERATOR) TL_KIND_COUNT,
};

#endif
