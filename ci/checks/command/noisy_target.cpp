// A target that puts markup and bad bytes into all that a report repeats.
#include <stridewise/target.h>

#include <cstdio>
#include <cstdlib>

namespace {

constexpr char kNoise[] =
    "NOISE<img src=x onerror=document.title=1></pre></script>]]>--> ``` [link](x) {0} **bold** "
    "&amp; \" ' ?\?/ \\ | \x01\x1b[31m \xff\xc0\x80 \xef\xbf\xbe \xe2\x80\xae";

StridewiseAnswer call(StridewiseCall* call) {
  if (call->op[0] == 'p') return stridewise_refuse(call, kNoise);
  std::fprintf(stderr, "%s%c\n````\n# heading\r\n", kNoise, 0);
  std::abort();
}

}  // namespace

const StridewiseTarget* stridewise_target() {
  static const char* const kOperators[] = {"permute_copy", "repeat", nullptr};
  static const StridewiseVariant kVariants[] = {{kNoise, nullptr}, {}};
  static const StridewiseTarget kTarget{.version = STRIDEWISE_TARGET_VERSION,
                                        .name = kNoise,
                                        .operators = kOperators,
                                        .call = call,
                                        .variants = kVariants};
  return &kTarget;
}

const char* stridewise_source_file(const char* op) {
  return op[0] == 'p' ? "src/caf\xc3\xa9 <b>#1.cpp:12" : nullptr;
}
