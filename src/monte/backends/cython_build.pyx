"""What only compiled code can tell: how it was built, and whether this CPU runs AVX2."""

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

    #if defined(_MSC_VER) && defined(_M_X64)
    #include <windows.h>
    #define cpu_has_avx2() IsProcessorFeaturePresent(40) /* PF_AVX2_INSTRUCTIONS_AVAILABLE */
    #elif defined(__GNUC__) && defined(__x86_64__)
    #define cpu_has_avx2() __builtin_cpu_supports("avx2")
    #else
    #define cpu_has_avx2() 0
    #endif
    """
    const char *FLAGS_TEXT
    const char *COMPILER_TEXT
    unsigned int CYTHON_HEX_VERSION
    bint cpu_has_avx2()

CYTHON = ".".join([str(CYTHON_HEX_VERSION >> shift & 0xFF) for shift in (24, 16, 8)])
COMPILER = COMPILER_TEXT.decode()
FLAGS = FLAGS_TEXT.decode()
CPU_HAS_AVX2 = cpu_has_avx2()
