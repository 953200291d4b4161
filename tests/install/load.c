/* Loads each library in turn, as bindings do. Each frees the last one's array, and must survive the
 * exception behind a bad handle. */
#include <dlfcn.h>
#include <stdio.h>

int main(int argc, char** argv) {
    const long long length = 3;
    void* array = NULL;
    for (int i = 1; i < argc; ++i) {
        void* library = dlopen(argv[i], RTLD_NOW | RTLD_LOCAL);
        if (library == NULL) {
            fprintf(stderr, "%s\n", dlerror());
            return 1;
        }
        int (*release)(void*) = (int (*)(void*))dlsym(library, "af_release_array");
        int (*randu)(void**, unsigned, const long long*, int) =
            (int (*)(void**, unsigned, const long long*, int))dlsym(library, "af_randu");
        if (release(&array) == 0) return 1;
        if ((array != NULL && release(array) != 0) || randu(&array, 1, &length, 0) != 0) return 1;
    }
    return 0;
}
