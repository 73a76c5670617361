/* A producer and a consumer of DLPack tensors. The C compiler lays out these structures, and so checks Weft's offsets. */
#include <pthread.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct plain {
    void *data;
    struct { int32_t type, id; } device;
    int32_t ndim;
    struct { uint8_t code, bits; uint16_t lanes; } dtype;
    int64_t *shape, *strides;
    uint64_t byte_offset;
};

struct managed {
    struct { uint32_t major, minor; } version;
    void *context;
    void (*deleter)(struct managed *);
    uint64_t flags;
    struct plain tensor;
};

static atomic_long deleted;

int64_t deletions(void) { return deleted; }

static void dispose(struct managed *self) {
    free(self->context);
    free(self);
    deleted++;
}

/* An int32 tensor over the numbers 0 to 255. The shape and the strides stay the caller's. */
struct managed *produce(int64_t ndim, int64_t *shape, int64_t *strides) {
    int32_t *numbers = malloc(256 * sizeof *numbers);
    for (int k = 0; k < 256; k++) {
        numbers[k] = k;
    }
    struct managed *self = malloc(sizeof *self);
    *self = (struct managed){{1, 0}, numbers, dispose, 0, {numbers, {1, 0}, (int32_t)ndim, {0, 32, 1}, shape, strides, 0}};
    return self;
}

#define SET(name, field)                                                                                               \
    if (strcmp(wanted, name) == 0) self->field = (__typeof__(self->field))value

void set(struct managed *self, const char *wanted, int64_t value) {
    SET("major", version.major);
    SET("minor", version.minor);
    SET("deleter", deleter);
    SET("flags", flags);
    SET("data", tensor.data);
    SET("device", tensor.device.type);
    SET("ndim", tensor.ndim);
    SET("code", tensor.dtype.code);
    SET("bits", tensor.dtype.bits);
    SET("lanes", tensor.dtype.lanes);
    SET("shape", tensor.shape);
    SET("byte_offset", tensor.byte_offset);
}

int64_t owned_number(const struct managed *self, int64_t k) { return ((int32_t *)self->context)[k]; }

/* The text is valid until the next call. */
const char *describe(const struct managed *self) {
    static char text[4096];
    const struct plain *t = &self->tensor;
    char *at = text;
    at += sprintf(at, "v%u.%u flags %d device %d:%d type %d:%dx%d%s", self->version.major, self->version.minor,
                  (int)self->flags, t->device.type, t->device.id, t->dtype.code, t->dtype.bits, t->dtype.lanes,
                  t->data ? "" : " null");
    for (int axis = 0; axis < t->ndim; axis++) {
        at += sprintf(at, " %lld@%lld", (long long)t->shape[axis], (long long)t->strides[axis]);
    }
    return text;
}

/* The address of the element at a row-major index. */
char *element(const struct managed *self, int64_t index) {
    const struct plain *t = &self->tensor;
    int64_t offset = 0;
    for (int axis = t->ndim - 1; axis >= 0; axis--) {
        offset += index % t->shape[axis] * t->strides[axis];
        index /= t->shape[axis];
    }
    return (char *)t->data + t->byte_offset + offset * (t->dtype.bits / 8);
}

void *release(void *managed) {
    struct managed *self = managed;
    self->deleter(self);
    return NULL;
}

/* On a thread that the JVM has never seen. Returns 0 if all went well. */
int64_t release_on_new_thread(struct managed *self) {
    pthread_t thread;
    return pthread_create(&thread, NULL, release, self) || pthread_join(thread, NULL);
}

static struct managed *kept;

static void release_kept(void) {
    release(kept);
    puts("released at exit");
    fflush(stdout);
}

/* As the destructor of a static variable does, when the JVM is gone. */
void release_at_exit(struct managed *self) {
    kept = self;
    atexit(release_kept);
}

/* The structure from before DLPack 1.0, which has no version. */
struct legacy {
    struct plain tensor;
    void *context;
    void (*deleter)(struct legacy *);
};

static void dispose_legacy(struct legacy *self) {
    dispose(self->context);
    free(self);
}

/* The same tensor without a version. Its deleter deletes the original. */
struct legacy *as_legacy(struct managed *original) {
    struct legacy *self = malloc(sizeof *self);
    *self = (struct legacy){original->tensor, original, original->deleter ? dispose_legacy : NULL};
    return self;
}

static void release_legacy(struct managed *self) {
    struct legacy *original = self->context;
    original->deleter(original);
    free(self);
}

/* The other way round, with version 0.0, so that the functions above serve both structures. */
struct managed *from_legacy(struct legacy *original) {
    struct managed *self = malloc(sizeof *self);
    *self = (struct managed){{0, 0}, original, release_legacy, 0, original->tensor};
    return self;
}
