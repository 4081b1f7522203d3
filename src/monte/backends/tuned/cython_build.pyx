"""What only compiled code can tell: how it was built, and which vector paths can run."""

cdef extern from *:
    """
    #define QUOTE(...) #__VA_ARGS__
    #define TEXT_OF(...) QUOTE(__VA_ARGS__)
    #define FLAGS_TEXT TEXT_OF(MONTE_FLAGS)

    #if defined(__clang__)
    #define COMPILER_TEXT "clang " TEXT_OF(__clang_major__) "." TEXT_OF(__clang_minor__)
    #elif defined(__GNUC__)
    #define COMPILER_TEXT "gcc " __VERSION__
    #elif defined(_MSC_VER)
    #define COMPILER_TEXT "msvc " TEXT_OF(_MSC_VER)
    #else
    #define COMPILER_TEXT "unknown"
    #endif

    /* Each of these also asks whether the operating system saves the wider registers. */
    #if defined(_MSC_VER) && defined(_M_X64)
    #include <intrin.h>
    #include <windows.h>
    #define runs_avx2() IsProcessorFeaturePresent(40) /* PF_AVX2_INSTRUCTIONS_AVAILABLE */
    static int runs_avx512(void) {
        int leaf[4];
        __cpuidex(leaf, 7, 0);
        return IsProcessorFeaturePresent(41) && (leaf[1] >> 30 & 1); /* AVX-512F, and then BW */
    }
    #elif defined(__GNUC__) && defined(__x86_64__)
    #define runs_avx2() __builtin_cpu_supports("avx2")
    #define runs_avx512() (__builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("bmi"))
    #else
    #define runs_avx2() 0
    #define runs_avx512() 0
    #endif

    #if defined(__aarch64__) || defined(_M_ARM64)
    #define runs_neon() 1
    #else
    #define runs_neon() 0
    #endif
    """
    const char *FLAGS_TEXT
    const char *COMPILER_TEXT
    unsigned int CYTHON_HEX_VERSION
    bint runs_avx2()
    bint runs_avx512()
    bint runs_neon()

CYTHON = ".".join([str(CYTHON_HEX_VERSION >> shift & 0xFF) for shift in (24, 16, 8)])
COMPILER = COMPILER_TEXT.decode()
FLAGS = FLAGS_TEXT.decode()
CPU_RUNS = {"neon": runs_neon(), "avx2": runs_avx2(), "avx512": runs_avx512()}  # the best last
