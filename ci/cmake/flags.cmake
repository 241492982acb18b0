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
# field's bugs; the system's headers do those on purpose, and are exempt.
function(stridewise_instrument target)
  stridewise_sanitize(${target})
  if(STRIDEWISE_SANITIZE)
    target_compile_options(${target} PRIVATE
      -fsanitize=integer,implicit-conversion,fuzzer-no-link -fno-sanitize-recover=all
      -fsanitize-ignorelist=${CMAKE_CURRENT_FUNCTION_LIST_DIR}/system_headers.ignorelist)
  endif()
endfunction()
