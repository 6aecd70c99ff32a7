/* Signs that a column of floats is a rounded copy of simpler numbers. They choose a warning, and
 * never an answer. Each is reported only if random floats would hardly ever show it. */
#ifndef VCG_ROUNDING_NOISE_H
#define VCG_ROUNDING_NOISE_H

#include <float.h>
#include <stdbool.h>
#include <stddef.h>

enum { VCG_SURVEY_ROWS = 48 };

typedef enum {
    VCG_COLUMN_EXACT,    /* whole numbers, short binary fractions, or decimals read as such */
    VCG_COLUMN_PLAIN,    /* long floats without a pattern, or exactly on a grid */
    VCG_COLUMN_MISREAD,  /* short decimals that are read as binary */
    VCG_COLUMN_DECIMALS, /* near short decimals */
    VCG_COLUMN_GRID,     /* near equally spaced values */
    VCG_COLUMN_TIES,     /* with values that differ only in their last bits */
} vcg_column_kind;

typedef struct {
    vcg_column_kind kind;
    double largest; /* the largest size of a value */
    double epsilon; /* that of float32 if it holds all the values, else that of float64 */
    double steps;   /* of the grid, from the least value to the greatest */
} vcg_column_survey;

/* Judges up to VCG_SURVEY_ROWS values of one of `columns` columns, in a few microseconds. They are
 * overwritten. `single` says that they were given as float32, and `decimal` how they are read. */
vcg_column_survey vcg_survey_column(double *values, int size, size_t columns, bool single,
                                    bool decimal);

typedef enum {
    VCG_TIES_NONE,
    VCG_TIES_POSSIBLE, /* values are close, which is noise if the column is near a grid */
    VCG_TIES_FOUND,    /* values are far closer than chance explains */
} vcg_ties;

/* Looks for different values that are nearly equal, in one pass over sorted ones. */
vcg_ties vcg_near_ties(const double *sorted, size_t size, size_t columns);

enum { VCG_SCREEN_WIDTH = 24 };

/* A few points and their features: the coordinates, and |x|² for a sphere; or else monomials. */
typedef struct {
    const double *cells; /* row by row */
    int rows, dim;       /* up to VCG_SURVEY_ROWS, and VCG_SCREEN_WIDTH features */
    const unsigned char *exact; /* the columns that no rounding has touched */
    double epsilon;
    bool affine, sphere;
    int degree, monomials;
    const int *factors; /* `degree` for each monomial: 0 for the constant, j + 1 for column j */
} vcg_screen;

/* Whether no dependence among the features can rest on rounding. False means only doubt. */
bool vcg_clearly_full_rank(const vcg_screen *table);

static inline double vcg_epsilon_of(const double *values, size_t size) {
    for (size_t i = 0; i < size; i++)
        if (values[i] > FLT_MAX || values[i] < -FLT_MAX || (float)values[i] != values[i])
            return DBL_EPSILON;
    return FLT_EPSILON;
}

#endif
