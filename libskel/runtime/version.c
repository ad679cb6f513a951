#include <skel/base.h>

int skel_version(void) {
    return SKEL_VERSION_NUMBER;
}
