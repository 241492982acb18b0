# The compiler flags that the project's own targets share.

set(STRIDEWISE_SANITIZER_FLAGS -fsanitize=address,undefined -fno-sanitize-recover=all)

# Every target of the project: C++20 and warnings.
function(stridewise_defaults target)
  target_compile_features(${target} PUBLIC cxx_std_20)
  set_target_properties(${target} PROPERTIES CXX_EXTENSIONS OFF)
  target_compile_options(${target} PRIVATE
    -Wall -Wextra -Wshadow -Wconversion -Wno-missing-field-initializers
    $<$<BOOL:${STRIDEWISE_WERROR}>:-Werror>)
endfunction()

# Code that calls kernels, such as tests: ASan and UBSan with no recovery.
function(stridewise_sanitize target)
  if(STRIDEWISE_SANITIZE)
    target_compile_options(${target} PRIVATE ${STRIDEWISE_SANITIZER_FLAGS} -fno-omit-frame-pointer)
    target_link_options(${target} PUBLIC ${STRIDEWISE_SANITIZER_FLAGS})
  endif()
endfunction()

# Code under test. UBSan alone misses narrowing, unsigned wrap and sign changes, which are this
# field's bugs; the system's headers do those on purpose, and are exempt. Tracing comparisons would
# cost an eighth of the rate, and the mutator of cases has no use for what it finds.
function(stridewise_instrument target)
  stridewise_sanitize(${target})
  if(STRIDEWISE_SANITIZE)
    target_compile_options(${target} PRIVATE
      -fsanitize=integer,implicit-conversion,fuzzer-no-link -fno-sanitize-recover=all
      -fno-sanitize-coverage=trace-cmp,indirect-calls,stack-depth
      -fsanitize-ignorelist=${CMAKE_CURRENT_FUNCTION_LIST_DIR}/system_headers.ignorelist)
  endif()
endfunction()

# The suite's own code hosts the sanitizers' runtime, and checks its arithmetic and its containers.
# It is not built with ASan unless asked, since that would halve the rate of cases.
#
# Its sources are compiled a folder at a time: most of a small file's cost is the standard headers.
function(stridewise_suite_code target)
  stridewise_defaults(${target})
  target_compile_options(${target} PRIVATE -Wno-sign-conversion)
  if(CMAKE_SIZEOF_VOID_P EQUAL 4)
    # Positions in lists are int64_t, and the containers check them.
    target_compile_options(${target} PRIVATE -Wno-shorten-64-to-32)
  endif()
  target_compile_definitions(${target} PRIVATE _GLIBCXX_ASSERTIONS)
  if(STRIDEWISE_SANITIZE_SUITE)
    stridewise_sanitize(${target})
  elseif(STRIDEWISE_SANITIZE)
    target_compile_options(${target} PRIVATE
      -fsanitize=signed-integer-overflow,integer-divide-by-zero,shift -fno-sanitize-recover=all)
    target_link_options(${target} PUBLIC ${STRIDEWISE_SANITIZER_FLAGS})
  endif()

  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
  get_target_property(sources ${target} SOURCES)
  foreach(source IN LISTS sources)
    cmake_path(ABSOLUTE_PATH source)
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(GET folder FILENAME folder)
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${folder})
  endforeach()
endfunction()
