#include "os/confine.h"
#include <errno.h>
#include <fcntl.h>
#include <linux/capability.h>
#include <linux/fs.h>
#include <linux/seccomp.h>
#include <seccomp.h>
#include <stdio.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <unistd.h>

/* These are newer than some headers that we build with, and the same on every architecture. */
enum { CALL_CREATE_RULESET = 444, CALL_ADD_RULE = 445, CALL_RESTRICT_SELF = 446 };
enum {
    CALL_FCHMODAT2 = 452,
    CALL_SETXATTRAT = 463,
    CALL_REMOVEXATTRAT = 466,
    CALL_FILE_SETATTR = 469
};
enum { ABI_REFER = 2, ABI_TRUNCATE = 3, ABI_DEVICES = 5, ABI_SCOPES = 6 };
enum {
    ACCESS_WRITE_FILE = 1 << 1,
    ACCESS_REMOVE_OR_MAKE = 0x1ff << 4,
    ACCESS_MAKE_DEVICE = 1 << 6 | 1 << 11,
    ACCESS_REFER = 1 << 13,
    ACCESS_TRUNCATE = 1 << 14,
    ACCESS_CONTROL_DEVICE = 1 << 15,
    SCOPE_SIGNAL = 1 << 1
};

static long landlock_abi;      /* 0 or less if there is none */
static scmp_filter_ctx filter; /* NULL if the kernel has no seccomp */

/* ---- seccomp ---- */

static void refuse_all(const char *names, int cause) {
    g_auto(GStrv) calls = g_strsplit(names, " ", -1);
    for (char **call = calls; *call; call++)
        seccomp_rule_add(filter, SCMP_ACT_ERRNO(cause), seccomp_syscall_resolve_name(*call), 0);
}

/* Refuses a call if some bits of one of its arguments have a value. */
static void refuse_if(int call, unsigned argument, uint32_t bits, uint32_t value) {
    seccomp_rule_add(filter, SCMP_ACT_ERRNO(EPERM), call, 1,
                     SCMP_CMP(argument, SCMP_CMP_MASKED_EQ, bits, value));
}

static void refuse_outside_contact(void) {
    enum { SOCKET_TYPE = 0xf };
    refuse_all("socket", EACCES);
    /* One of a pair of these could still send to any Unix socket. */
    refuse_if(SCMP_SYS(socketpair), 1, SOCKET_TYPE, SOCK_DGRAM);
    refuse_if(SCMP_SYS(socketpair), 1, SOCKET_TYPE, SOCK_RAW);
    /* These do the work of other calls where no filter sees it. Their callers know ENOSYS. */
    refuse_all("io_uring_setup openat2", ENOSYS);
    refuse_all("shmget shmat shmctl msgget msgsnd msgrcv msgctl semget semop semtimedop semctl "
               "mq_open mq_unlink add_key request_key keyctl open_by_handle_at",
               EPERM);
    /* A limit of zero would end another process. */
    seccomp_rule_add(filter, SCMP_ACT_ERRNO(EPERM), SCMP_SYS(prlimit64), 1,
                     SCMP_A0(SCMP_CMP_NE, 0, 0));
    if (landlock_abi < ABI_SCOPES) refuse_all("kill rt_sigqueueinfo pidfd_send_signal", EPERM);
}

/* Landlock does not guard files' attributes, and a filter sees no paths. So none may change. */
static void refuse_file_changes(void) {
    static const int new_calls[] = {CALL_FCHMODAT2, CALL_SETXATTRAT, CALL_REMOVEXATTRAT,
                                    CALL_FILE_SETATTR};
    refuse_all(
        "chmod fchmod fchmodat chown fchown lchown fchownat utime utimes futimesat utimensat "
        "setxattr fsetxattr lsetxattr removexattr fremovexattr lremovexattr",
        EPERM);
    for (size_t i = 0; i < GM_COUNT(new_calls); i++)
        seccomp_rule_add(filter, SCMP_ACT_ERRNO(EPERM), new_calls[i], 0);
    refuse_if(SCMP_SYS(ioctl), 1, UINT32_MAX, FS_IOC_SETFLAGS);
    refuse_if(SCMP_SYS(ioctl), 1, UINT32_MAX, FS_IOC_FSSETXATTR);
    if (landlock_abi < ABI_TRUNCATE) {
        refuse_all("truncate truncate64", EPERM);
        refuse_if(SCMP_SYS(open), 1, O_ACCMODE | O_TRUNC, O_RDONLY | O_TRUNC);
        refuse_if(SCMP_SYS(openat), 2, O_ACCMODE | O_TRUNC, O_RDONLY | O_TRUNC);
    }
}

void confine_prepare(void) {
    enum { ASK_VERSION = 1 };
    static bool is_prepared;
    if (is_prepared) return;
    is_prepared = true;
    landlock_abi = syscall(CALL_CREATE_RULESET, NULL, 0, ASK_VERSION);
    if (landlock_abi <= 0)
        notify("this kernel has no Landlock, so a solution can change any file that you can");
    const bool has_filters = prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, NULL) && errno == EFAULT;
    if (!has_filters) {
        notify("this kernel has no seccomp, so a solution can use the network");
        return;
    }
    filter = seccomp_init(SCMP_ACT_ALLOW);
    if (!filter) out_of_memory();
    /* Otherwise kernels before 5.16 turn off a speculation, and the solution runs slower. */
    seccomp_attr_set(filter, SCMP_FLTATR_CTL_SSB, 1);
    refuse_outside_contact();
    refuse_file_changes();
}

/* ---- Landlock ---- */

static bool allow(int ruleset, const char *path, uint64_t access) {
    enum { RULE_PATH_BENEATH = 1 };
    if (!g_file_test(path, G_FILE_TEST_IS_DIR))
        access &= ACCESS_WRITE_FILE | ACCESS_TRUNCATE | ACCESS_CONTROL_DEVICE;
    const struct __attribute__((packed)) {
        uint64_t access;
        int32_t parent;
    } rule = {.access = access & ~(uint64_t)ACCESS_MAKE_DEVICE,
              .parent = open(path, O_PATH | O_CLOEXEC)};
    return syscall(CALL_ADD_RULE, ruleset, RULE_PATH_BENEATH, &rule, 0) == 0;
}

static bool restrict_files(const confinement *rules) {
    struct {
        uint64_t files, network, scopes;
    } guarded = {.files = ACCESS_WRITE_FILE | ACCESS_REMOVE_OR_MAKE};
    if (landlock_abi >= ABI_REFER) guarded.files |= ACCESS_REFER;
    if (landlock_abi >= ABI_TRUNCATE) guarded.files |= ACCESS_TRUNCATE;
    if (landlock_abi >= ABI_DEVICES) guarded.files |= ACCESS_CONTROL_DEVICE;
    if (landlock_abi >= ABI_SCOPES) guarded.scopes = SCOPE_SIGNAL;
    const int ruleset = (int)syscall(CALL_CREATE_RULESET, &guarded, sizeof guarded, 0);
    if (ruleset < 0 || !allow(ruleset, "/dev/null", guarded.files)) return false;
    for (size_t i = 0; i < MAX_WRITABLE; i++)
        if (rules->writable[i] && !allow(ruleset, rules->writable[i], guarded.files)) return false;
    return syscall(CALL_RESTRICT_SELF, ruleset, 0) == 0;
}

/* Root keeps only the right to open other users' files, which Landlock then limits to reading. */
static bool drop_capabilities(void) {
    struct __user_cap_header_struct header = {.version = _LINUX_CAPABILITY_VERSION_3};
    struct __user_cap_data_struct held[_LINUX_CAPABILITY_U32S_3] = {0};
    struct __user_cap_data_struct kept[_LINUX_CAPABILITY_U32S_3] = {0};
    /* Or each exec would offer them to root again, and reset its personality. */
    for (int each = 0;; each++) {
        if (each == CAP_DAC_OVERRIDE) continue;
        if (prctl(PR_CAPBSET_DROP, each) != 0) break; /* past the last, or we are not root */
    }
    if (syscall(SYS_capget, &header, held) != 0) return false;
    kept[0].permitted = held[0].permitted & CAP_TO_MASK(CAP_DAC_OVERRIDE);
    kept[0].effective = kept[0].permitted;
    return syscall(SYS_capset, &header, kept) == 0;
}

void confine(const confinement *rules) {
    bool is_confined = prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 && drop_capabilities();
    if (is_confined && landlock_abi > 0) is_confined = restrict_files(rules);
    if (is_confined && filter) is_confined = seccomp_load(filter) == 0;
    if (is_confined) return;
    dprintf(STDERR_FILENO, "cannot confine it: %s\n", strerror(errno));
    _exit(EXIT_SYSTEM);
}
