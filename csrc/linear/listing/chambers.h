/* The chambers of each no-broken-circuit basis as rows of bits, each followed by its complement. A
 * row costs a few bit flips and a copy. */
#ifndef VCG_LISTING_CHAMBERS_H
#define VCG_LISTING_CHAMBERS_H

#include "linear/listing/walk.h"

/* Rows are written a word at a time, so a buffer has this many bytes to spare past its end. */
enum { VCG_SINK_SLACK = 8 };

/* Where rows of ⌈size/8⌉ bytes go. The buffer holds an even number of them. When it is full,
 * `flush` takes them and resets both pointers. The caller takes what is left at the end. */
typedef struct vcg_sink {
    uint8_t *next, *end;
    vcg_status (*flush)(struct vcg_sink *sink);
    void *context;
} vcg_sink;

typedef struct vcg_writer vcg_writer;

/* Returns NULL if memory is short. `free` releases it. */
vcg_writer *vcg_writer_new(const vcg_vectors *vectors, vcg_sink *sink);
vcg_status vcg_write_sweep(vcg_sweep *sweep, void *writer);

vcg_status vcg_list_chambers(const vcg_vectors *vectors, const vcg_paths *paths, vcg_sink *sink,
                             vcg_stop *stop);

#endif
