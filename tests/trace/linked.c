/* It links the stand-in, whose solve leaves b as it is. */
#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier,readability-identifier-naming) */
#include <dlfcn.h>
#include <string.h>

/* NOLINTNEXTLINE(readability-identifier-naming) */
int cusparseDgtsv2(void*, int, int, double*, double*, double*, double*, int, void*);

int main(void) {
  double beside[] = {1, 1, 1}, middle[] = {4, 4, 4}, b[] = {1, 2, 3};
  const int status = cusparseDgtsv2(0, 3, 1, beside, middle, beside, b, 3, 0);
  /* The next dlsym after this program is the recorder's, unless that asks in its own name. */
  Dl_info next;
  return status +
         (dladdr(dlsym(RTLD_NEXT, "dlsym"), &next) == 0 || strstr(next.dli_fname, "recorder") == 0
              ? 7
              : 0);
}
