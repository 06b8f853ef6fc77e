// The peers for F_q[Y]/(Y^m - alpha) with a small alpha: each route to a product that FLINT and
// NTL offer. A context holds its operands in the library's own types, and serves one thread.
#include "common.h"

#include <NTL/ZZ_pE.h>
#include <gmp.h>
#include <flint/fmpz.h>
#include <flint/fmpz_mod.h>
#include <flint/fmpz_mod_poly.h>
#include <flint/fmpz_mod_vec.h>
#include <flint/fmpz_poly.h>
#include <flint/fmpz_vec.h>
#include <flint/fq.h>
#include <flint/gr.h>
#include <flint/mpn_mod.h>
#include <vector>

namespace {

enum Route { FQ, FMPZ_POLY, MPN_MOD, ZZ_PE, ZZ_PX };

// The parameters: these words; q; the m coefficients of x; and those of y.
struct Header {
    int64_t route, words, degree, alpha;
};

// Elements are numbered. A power keeps the odd powers of y from TABLE on.
enum { WINDOW = 4, X = 0, RESULT, SPARE, TABLE, Y = TABLE, SLOTS = TABLE + (1 << (WINDOW - 1)) };

struct Peer : Header {
    explicit Peer(const Header &header) : Header(header) {}
    virtual ~Peer() = default;
    virtual void load(int r, const uint64_t *stored) = 0;
    virtual void store(uint64_t *out, int a) = 0;
    virtual void multiply(int r, int a, int b) = 0; // r may equal a or b
    virtual void enter() {}
    virtual void leave() {}
};

// fq_mul; or the product over the integers, folded and reduced once.
class FlintIntegers : public Peer {
    fmpz_mod_ctx_t residues;
    fq_ctx_t field;
    fq_struct slots[SLOTS];
    fmpz *wide;

public:
    FlintIntegers(const Header &header, const fmpz_t q) : Peer(header)
    {
        fmpz_mod_poly_t f;
        fmpz_mod_ctx_init(residues, q);
        fmpz_mod_poly_init(f, residues);
        fmpz_mod_poly_set_coeff_si(f, degree, 1, residues);
        fmpz_mod_poly_set_coeff_si(f, 0, -alpha, residues);
        fq_ctx_init_modulus(field, f, residues, "Y");
        fmpz_mod_poly_clear(f, residues);
        for (fq_struct &slot : slots)
            fmpz_poly_init2(&slot, 2 * degree);
        wide = _fmpz_vec_init(2 * degree);
    }
    ~FlintIntegers()
    {
        _fmpz_vec_clear(wide, 2 * degree);
        for (fq_struct &slot : slots)
            fmpz_poly_clear(&slot);
        fq_ctx_clear(field);
        fmpz_mod_ctx_clear(residues);
    }
    void load(int r, const uint64_t *stored) override
    {
        for (long i = 0; i < degree; i++) {
            fmpz_set_ui_array(wide, (const ulong *) stored + i * words, words);
            fmpz_poly_set_coeff_fmpz(&slots[r], i, wide);
        }
    }
    void store(uint64_t *out, int a) override
    {
        for (long i = 0; i < degree; i++)
            fmpz_get_ui_array((ulong *) out + i * words, words, slots[a].coeffs + i);
    }
    void multiply(int r, int a, int b) override
    {
        if (route == FQ)
            return fq_mul(&slots[r], &slots[a], &slots[b], field);
        _fmpz_poly_mul(wide, slots[a].coeffs, degree, slots[b].coeffs, degree);
        _fmpz_vec_scalar_addmul_si(wide, wide + degree, degree - 1, alpha);
        _fmpz_mod_vec_set_fmpz_vec(slots[r].coeffs, wide, degree, residues);
        slots[r].length = degree;
    }
};

// Residues of 2 to 16 words.
class FlintWords : public Peer {
    gr_ctx_t ring;
    std::vector<ulong> slots, wide;

    ulong *slot(int number) { return &slots[number * degree * words]; }

public:
    FlintWords(const Header &header, const fmpz_t q)
        : Peer(header), slots(SLOTS * degree * words), wide(2 * degree * words)
    {
        GR_MUST_SUCCEED(gr_ctx_init_mpn_mod(ring, q));
    }
    ~FlintWords() { gr_ctx_clear(ring); }
    void load(int r, const uint64_t *stored) override { memcpy(slot(r), stored, 8 * degree * words); }
    void store(uint64_t *out, int a) override { memcpy(out, slot(a), 8 * degree * words); }
    void multiply(int r, int a, int b) override
    {
        _mpn_mod_poly_mullow(wide.data(), slot(a), degree, slot(b), degree, 2 * degree - 1, ring);
        for (long j = 0; j < degree - 1; j++)
            mpn_mod_addmul_si(&wide[j * words], &wide[(degree + j) * words], alpha, ring);
        memcpy(slot(r), wide.data(), 8 * degree * words);
    }
};

// ZZ_pE, as in the paper; or ZZ_pX, folded by hand. NTL's moduli are global, and Sage has its own.
class Ntl : public Peer {
    NTL::ZZ_pContext residues, their_residues;
    NTL::ZZ_pEContext extension, their_extension;
    NTL::Vec<NTL::ZZ_pE> slots;
    NTL::ZZ_pX wide;

    NTL::ZZ read(const uint64_t *stored) const
    {
        return NTL::ZZFromBytes((const unsigned char *) stored, 8 * words);
    }

public:
    Ntl(const Header &header, const uint64_t *q) : Peer(header), residues(read(q))
    {
        NTL::ZZ_pPush outer(residues);
        NTL::ZZ_pX f;
        SetCoeff(f, degree);
        SetCoeff(f, 0, -alpha);
        extension = NTL::ZZ_pEContext(f);
        NTL::ZZ_pEPush inner(extension);
        slots.SetLength(SLOTS);
    }
    void enter() override
    {
        their_residues.save();
        their_extension.save();
        residues.restore();
        extension.restore();
    }
    void leave() override
    {
        their_residues.restore();
        their_extension.restore();
    }
    void load(int r, const uint64_t *stored) override
    {
        for (long i = 0; i < degree; i++)
            SetCoeff(slots[r].LoopHole(), i, NTL::conv<NTL::ZZ_p>(read(stored + i * words)));
    }
    void store(uint64_t *out, int a) override
    {
        for (long i = 0; i < degree; i++)
            BytesFromZZ((unsigned char *) (out + i * words), rep(coeff(rep(slots[a]), i)), 8 * words);
    }
    void multiply(int r, int a, int b) override
    {
        if (route == ZZ_PE)
            return a == b ? sqr(slots[r], slots[a]) : mul(slots[r], slots[a], slots[b]);
        a == b ? sqr(wide, rep(slots[a])) : mul(wide, rep(slots[a]), rep(slots[b]));
        for (long i = deg(wide); i >= degree; i--) {
            mul(wide[i], wide[i], alpha);
            add(wide[i - degree], wide[i - degree], wide[i]);
        }
        trunc(slots[r].LoopHole(), wide, degree);
    }
};

struct Entered {
    Peer &peer;
    explicit Entered(void *context) : peer(*static_cast<Peer *>(context)) { peer.enter(); }
    ~Entered() { peer.leave(); }
    Peer *operator->() const { return &peer; }
};

} // namespace

CT_EXPORT void *ct_new(const uint64_t *parameters)
{
    Header header;
    memcpy(&header, parameters, sizeof header);
    const uint64_t *modulus = parameters + sizeof header / sizeof *parameters;
    fmpz_t q;
    fmpz_init(q);
    fmpz_set_ui_array(q, (const ulong *) modulus, header.words);
    Peer *context;
    if (header.route == MPN_MOD)
        context = new FlintWords(header, q);
    else if (header.route == FQ || header.route == FMPZ_POLY)
        context = new FlintIntegers(header, q);
    else
        context = new Ntl(header, modulus);
    fmpz_clear(q);
    Entered peer(context);
    peer->load(X, modulus + header.words);
    peer->load(Y, modulus + (1 + header.degree) * header.words);
    return context;
}

CT_EXPORT void ct_free(void *peer)
{
    delete static_cast<Peer *>(peer);
}

// The result is x y^n, one product at a time.
CT_EXPORT int ct_multiply(void *context, uint64_t *, const uint64_t *, const uint64_t *, int n)
{
    Entered peer(context);
    for (int i = 0; i < n; i++)
        peer->multiply(RESULT, i ? RESULT : X, Y);
    return CT_OK;
}

// The result is y^b, where b has exactly n > WINDOW bits, by sliding windows.
CT_EXPORT int ct_power(void *context, uint64_t *, const uint64_t *, const uint64_t *b, int n)
{
    Entered peer(context);
    const int words = (n + 63) / 64;
    peer->multiply(SPARE, Y, Y);
    for (int i = TABLE + 1; i < SLOTS; i++)
        peer->multiply(i, i - 1, SPARE);
    int power = Y;
    for (n--; n > 0;) {
        int width = ct_bits(b, words, n - 1) & 1 ? (n < WINDOW ? n : WINDOW) : 1;
        while (width > 1 && !(ct_bits(b, words, n - width) & 1))
            width--;
        n -= width;
        for (int i = 0; i < width; i++, power = RESULT)
            peer->multiply(RESULT, power, power);
        if (const int digit = ct_bits(b, words, n) & ((1 << width) - 1))
            peer->multiply(RESULT, RESULT, TABLE + digit / 2);
    }
    return CT_OK;
}

// out = the last result.
CT_EXPORT int ct_result(void *context, uint64_t *out, const uint64_t *, const uint64_t *, int)
{
    Entered(context)->store(out, RESULT);
    return CT_OK;
}
