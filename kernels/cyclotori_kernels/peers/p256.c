/* The peer on an elliptic curve: OpenSSL's multiple of a point of P-256 that has no table. */
#include "common.h"
#include <openssl/ec.h>
#include <openssl/obj_mac.h>

typedef struct {
    EC_GROUP *curve;
    EC_POINT *point, *result;
    BIGNUM *scalar;
    BN_CTX *scratch;
} context;

CT_EXPORT void ct_free(void *untyped)
{
    context *self = untyped;
    EC_POINT_free(self->point);
    EC_POINT_free(self->result);
    EC_GROUP_free(self->curve);
    BN_free(self->scalar);
    BN_CTX_free(self->scratch);
    free(self);
}

/* The parameters are a scalar of four words. */
CT_EXPORT void *ct_new(const uint64_t *parameters)
{
    context *self = calloc(1, sizeof *self);
    if (!self)
        return NULL;
    if ((self->curve = EC_GROUP_new_by_curve_name(NID_X9_62_prime256v1)) &&
        (self->point = EC_POINT_new(self->curve)) && (self->result = EC_POINT_new(self->curve)) &&
        (self->scalar = BN_lebin2bn((const unsigned char *) parameters, 32, NULL)) &&
        (self->scratch = BN_CTX_new()) &&
        EC_POINT_mul(self->curve, self->point, self->scalar, NULL, NULL, self->scratch))
        return self;
    ct_free(self);
    return NULL;
}

/* out = the length of the compressed multiple. The context is scratch, and serves one thread. */
CT_ENTRY(ct_multiple, context, self)
{
    if (!EC_POINT_mul(self->curve, self->result, NULL, self->point, self->scalar, self->scratch))
        return CT_NO_MEMORY;
    *out = EC_POINT_point2oct(self->curve, self->result, POINT_CONVERSION_COMPRESSED, NULL, 0, NULL);
    return CT_OK;
}
