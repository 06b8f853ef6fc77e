/* F_p in a number system, with the two tests of equality of El Mrabet and Gama, Remark 2. */
#include "amns/elements.h"
#include "amns/evaluation.h"
#include <math.h>

typedef amns_system context;
typedef amns_element element;
typedef char workspace;

#define multiply(system, work, r, a, b) amns_multiply(system, r, a, b)
#define add(system, work, r, a, b, sign) amns_add(system, r, a, b, sign)

#include "amns/entries.h"

/* out = whether the two elements in a are equal. b holds p and the powers of gamma, n words each. */
CT_ENTRY(ct_equal_by_evaluation, context, self)
{
    (void) self;
    element pair[2];
    memcpy(pair, a, sizeof pair);
    uint64_t difference[n];
    amns_evaluate(difference, pair[0].vector.c, pair[1].vector.c, DEGREE, b, n);
    *out = mpn_zero_p(MPN(difference), n);
    return CT_OK;
}

/* The same by Babai's rounding. b holds the columns of a basis of the whole lattice, then as
 * doubles the rows of its inverse. The caller has shown that each coordinate is below 2^51 and is
 * computed to within 1/2, and that the last sums fit; these decide, and they are exact. */
CT_ENTRY(ct_equal_by_rounding, context, self)
{
    (void) self;
    element pair[2];
    memcpy(pair, a, sizeof pair);
    const int64_t(*columns)[DEGREE] = (const int64_t(*)[DEGREE]) b;
    const double(*inverse)[DEGREE] = (const double(*)[DEGREE]) (b + DEGREE * DEGREE);
    int64_t difference[DEGREE], nearest[DEGREE];
    double coordinates[DEGREE] = {0};
    for (int i = 0; i < DEGREE; i++) {
        difference[i] = pair[0].vector.c[i] - pair[1].vector.c[i];
        for (int j = 0; j < DEGREE; j++)
            coordinates[j] += (double) difference[i] * inverse[i][j];
    }
    for (int j = 0; j < DEGREE; j++)
        nearest[j] = (int64_t) rint(coordinates[j]);
    *out = true;
    for (int j = 0; j < DEGREE && *out; j++) {
        ct_i128 sum = 0;
        for (int i = 0; i < DEGREE; i++)
            sum += (ct_i128) nearest[i] * columns[j][i];
        *out = sum == difference[j];
    }
    return CT_OK;
}
