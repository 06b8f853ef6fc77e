// The peers: arithmetic in F_p[X]/(f) as a skilled user writes it with FLINT or NTL.
//
// A context holds one library, one operation and its inputs, already in the library's own types
// and with the exponents already recoded, so that a timing holds nothing but arithmetic. It is
// scratch space too: unlike the kernels', it serves one thread.
#include "common.h"

#include <NTL/ZZ_pE.h>
#include <NTL/lzz_pE.h>
#include <NTL/mat_ZZ_p.h>
#include <NTL/mat_lzz_p.h>
#include <flint/fmpz.h>
#include <flint/fmpz_mod.h>
#include <flint/fmpz_mod_mat.h>
#include <flint/fmpz_mod_poly.h>
#include <flint/fmpz_poly.h>
#include <flint/fq.h>
#include <flint/fq_nmod.h>
#include <flint/nmod_mat.h>
#include <flint/nmod_poly.h>
#include <deque>
#include <vector>

namespace {

enum Library { FLINT, NTL_ };
enum Operation { OWN_POWER, WINDOW_POWER, PRODUCT, SQUARE };

// The parameters: these words; p; the lower coefficients of f; the coefficients of each X^(ip);
// the inputs' bases; their exponents; and for each the digits of its parts, a word a digit.
struct Header {
    uint64_t library, operation, words, degree, inputs, exponent_words, parts, length, table_size;
    uint64_t rotation; // p mod degree if f = X^degree - 1, where Frobenius permutes; else 0
};

struct Setup : Header {
    const uint64_t *p, *modulus, *images, *bases, *exponents, *digits;

    explicit Setup(const uint64_t *parameters)
    {
        memcpy(static_cast<Header *>(this), parameters, sizeof(Header));
        p = parameters + sizeof(Header) / sizeof *parameters;
        modulus = p + words;
        images = modulus + degree * words;
        bases = images + degree * degree * words;
        exponents = bases + inputs * degree * words;
        digits = exponents + inputs * exponent_words;
    }
};

struct FlintInteger {
    fmpz_t value;
    FlintInteger(const uint64_t *words, long count)
    {
        fmpz_init(value);
        fmpz_set_ui_array(value, (const ulong *) words, count);
    }
    FlintInteger(const FlintInteger &) = delete;
    ~FlintInteger() { fmpz_clear(value); }
};

// fq_nmod, for p below 2^64. FLINT itself reduces by a sparse modulus term by term.
class FlintWord {
    fq_nmod_ctx_t ctx;
    nmod_mat_t frobenius_matrix;
    std::deque<fq_nmod_struct> owned;
    long degree, rotation;

public:
    using Element = fq_nmod_struct;
    using Exponent = FlintInteger;
    struct Scope {
        explicit Scope(const FlintWord &) {}
    };

    explicit FlintWord(const Setup &setup) : degree(setup.degree), rotation(setup.rotation)
    {
        nmod_poly_t f;
        nmod_poly_init(f, *setup.p);
        nmod_poly_set_coeff_ui(f, degree, 1);
        nmod_mat_init(frobenius_matrix, degree, degree, *setup.p);
        for (long i = 0; i < degree; i++) {
            nmod_poly_set_coeff_ui(f, i, setup.modulus[i]);
            for (long j = 0; j < degree; j++)
                nmod_mat_entry(frobenius_matrix, j, i) = setup.images[i * degree + j];
        }
        fq_nmod_ctx_init_modulus(ctx, f, "x");
        nmod_poly_clear(f);
    }
    ~FlintWord()
    {
        for (Element &element : owned)
            nmod_poly_clear(&element);
        nmod_mat_clear(frobenius_matrix);
        fq_nmod_ctx_clear(ctx);
    }
    Element *make(const uint64_t *stored)
    {
        Element *r = &owned.emplace_back();
        nmod_poly_init2(r, ctx->mod.n, 2 * degree);
        for (long i = 0; i < degree; i++)
            nmod_poly_set_coeff_ui(r, i, stored[i]);
        return r;
    }
    void store(uint64_t *out, const Element *a)
    {
        for (long i = 0; i < degree; i++)
            out[i] = nmod_poly_get_coeff_ui(a, i);
    }
    void set(Element *r, const Element *a) { fq_nmod_set(r, a, ctx); }
    void multiply(Element *r, const Element *a, const Element *b) { fq_nmod_mul(r, a, b, ctx); }
    void square(Element *r, const Element *a) { fq_nmod_sqr(r, a, ctx); }
    void power(Element *r, const Element *a, const Exponent &e) { fq_nmod_pow(r, a, e.value, ctx); }
    void frobenius(Element *r, const Element *a)
    {
        if (rotation) {
            for (long i = 0, j = 0; i < degree; i++, j += rotation - (j + rotation >= degree) * degree)
                r->coeffs[j] = i < a->length ? a->coeffs[i] : 0;
        } else {
            nmod_mat_mul_nmod_vec(r->coeffs, frobenius_matrix, a->coeffs, a->length);
        }
        r->length = degree;
        _nmod_poly_normalise(r);
    }
};

// fq, for larger p.
class FlintBig {
    fmpz_mod_ctx_t residues;
    fq_ctx_t ctx;
    fmpz_mod_mat_t frobenius_matrix;
    std::deque<fq_struct> owned;
    long degree, words, rotation;

public:
    using Element = fq_struct;
    using Exponent = FlintInteger;
    struct Scope {
        explicit Scope(const FlintBig &) {}
    };

    explicit FlintBig(const Setup &setup)
        : degree(setup.degree), words(setup.words), rotation(setup.rotation)
    {
        fmpz_mod_poly_t f;
        fmpz_mod_ctx_init(residues, FlintInteger(setup.p, words).value);
        fmpz_mod_poly_init(f, residues);
        fmpz_mod_poly_set_coeff_ui(f, degree, 1, residues);
        fmpz_mod_mat_init(frobenius_matrix, degree, degree, residues);
        for (long i = 0; i < degree; i++) {
            FlintInteger coefficient(setup.modulus + i * words, words);
            fmpz_mod_poly_set_coeff_fmpz(f, i, coefficient.value, residues);
            for (long j = 0; j < degree; j++) {
                FlintInteger entry(setup.images + (i * degree + j) * words, words);
                fmpz_mod_mat_set_entry(frobenius_matrix, j, i, entry.value, residues);
            }
        }
        fq_ctx_init_modulus(ctx, f, residues, "x");
        fmpz_mod_poly_clear(f, residues);
    }
    ~FlintBig()
    {
        for (Element &element : owned)
            fmpz_poly_clear(&element);
        fmpz_mod_mat_clear(frobenius_matrix, residues);
        fq_ctx_clear(ctx);
        fmpz_mod_ctx_clear(residues);
    }
    Element *make(const uint64_t *stored)
    {
        Element *r = &owned.emplace_back();
        fmpz_poly_init2(r, 2 * degree);
        for (long i = 0; i < degree; i++)
            fmpz_poly_set_coeff_fmpz(r, i, FlintInteger(stored + i * words, words).value);
        return r;
    }
    void store(uint64_t *out, const Element *a)
    {
        memset(out, 0, degree * words * sizeof *out);
        for (long i = 0; i < a->length; i++)
            fmpz_get_ui_array((ulong *) out + i * words, words, a->coeffs + i);
    }
    void set(Element *r, const Element *a) { fq_set(r, a, ctx); }
    void multiply(Element *r, const Element *a, const Element *b) { fq_mul(r, a, b, ctx); }
    void square(Element *r, const Element *a) { fq_sqr(r, a, ctx); }
    void power(Element *r, const Element *a, const Exponent &e) { fq_pow(r, a, e.value, ctx); }
    void frobenius(Element *r, const Element *a)
    {
        if (rotation) {
            for (long i = 0; i < degree; i++) {
                fmpz *target = r->coeffs + i * rotation % degree;
                i < a->length ? fmpz_set(target, a->coeffs + i) : fmpz_zero(target);
            }
        } else {
            fmpz_mod_mat_mul_fmpz_vec(r->coeffs, frobenius_matrix, a->coeffs, a->length, residues);
        }
        r->length = degree;
        _fmpz_poly_normalise(r);
    }
};

struct NtlInteger : NTL::ZZ {
    NtlInteger(const uint64_t *words, long count)
        : NTL::ZZ(NTL::ZZFromBytes((const unsigned char *) words, 8 * count))
    {
    }
};

// zz_pE or ZZ_pE. NTL knows no sparse moduli, so they are folded by hand.
template <class Extension> class Ntl {
    using Polynomial = typename Extension::rep_type;
    using Residue = typename Polynomial::coeff_type;
    static constexpr size_t MOST_FOLDED_TERMS = 4;

    typename Residue::context_type residues;
    typename Extension::context_type extension;
    Polynomial modulus, wide;
    NTL::Mat<Residue> frobenius_matrix;
    NTL::Vec<Residue> coefficients;
    std::vector<long> terms;
    std::deque<Extension> owned;
    long degree, words, rotation;

    Polynomial read(const uint64_t *stored) const
    {
        Polynomial f;
        for (long i = 0; i < degree; i++) {
            NTL::ZZ coefficient = NtlInteger(stored + i * words, words);
            SetCoeff(f, i, NTL::conv<Residue>(coefficient));
        }
        return f;
    }
    void fold(Extension *r)
    {
        if (terms.size() > MOST_FOLDED_TERMS)
            return rem(r->LoopHole(), wide, Extension::modulus());
        for (long i = deg(wide); i >= degree; i--) {
            for (long j : terms) {
                if (IsOne(modulus[j]))
                    wide[i - degree + j] -= wide[i];
                else
                    wide[i - degree + j] -= wide[i] * modulus[j];
            }
        }
        trunc(r->LoopHole(), wide, degree);
    }

public:
    using Element = Extension;
    using Exponent = NtlInteger;

    // NTL's moduli are global, and Sage has its own: ours hold only while a Scope lives.
    struct Scope {
        typename Residue::push_type residues;
        typename Extension::push_type extension;
        explicit Scope(const Ntl &field) : residues(field.residues), extension(field.extension) {}
    };

    explicit Ntl(const Setup &setup)
        : degree(setup.degree), words(setup.words), rotation(setup.rotation)
    {
        NTL::ZZ p = NtlInteger(setup.p, words);
        residues = typename Residue::context_type(NTL::conv<typename Residue::rep_type>(p));
        typename Residue::push_type scope(residues);
        modulus = read(setup.modulus);
        SetCoeff(modulus, degree);
        extension = typename Extension::context_type(modulus);
        frobenius_matrix.SetDims(degree, degree);
        for (long i = 0; i < degree; i++) {
            VectorCopy(frobenius_matrix[i], read(setup.images + i * degree * words), degree);
            if (!IsZero(modulus[i]))
                terms.push_back(i);
        }
    }
    Element *make(const uint64_t *stored)
    {
        return &owned.emplace_back(NTL::conv<Extension>(read(stored)));
    }
    void store(uint64_t *out, const Element *a)
    {
        for (long i = 0; i < degree; i++)
            NTL::BytesFromZZ((unsigned char *) (out + i * words),
                             NTL::conv<NTL::ZZ>(rep(coeff(rep(*a), i))), 8 * words);
    }
    void set(Element *r, const Element *a) { *r = *a; }
    void multiply(Element *r, const Element *a, const Element *b)
    {
        NTL::mul(wide, rep(*a), rep(*b));
        fold(r);
    }
    void square(Element *r, const Element *a)
    {
        NTL::sqr(wide, rep(*a));
        fold(r);
    }
    void power(Element *r, const Element *a, const NTL::ZZ &e) { NTL::power(*r, *a, e); }
    void frobenius(Element *r, const Element *a)
    {
        Polynomial &image = r->LoopHole();
        VectorCopy(coefficients, rep(*a), degree);
        image.SetLength(degree);
        if (rotation) {
            for (long i = 0, j = 0; i < degree; i++, j += rotation - (j + rotation >= degree) * degree)
                image[j] = coefficients[i];
        } else {
            NTL::mul(image.rep, coefficients, frobenius_matrix);
        }
        image.normalize();
    }
};

struct Peer {
    virtual ~Peer() = default;
    virtual void run(int input) = 0;
    virtual void store(uint64_t *out) = 0;
};

template <class Field> class PeerOn : public Peer {
    using Element = typename Field::Element;

    Header header;
    Field field;
    std::vector<Element *> bases, table;
    std::deque<typename Field::Exponent> exponents;
    std::vector<uint8_t> digits;
    Element *result, *spare;

    // The product over i of (base^(p^i))^(part i), by interleaved sliding windows.
    void window_power(int input)
    {
        const size_t size = header.table_size, parts = header.parts, length = header.length;
        const uint8_t *rows = digits.data() + input * parts * length;
        field.set(table[0], bases[input]);
        field.square(spare, bases[input]);
        for (size_t j = 1; j < size; j++)
            field.multiply(table[j], table[j - 1], spare);
        for (size_t j = size; j < parts * size; j++)
            field.frobenius(table[j], table[j - size]);

        bool started = false;
        for (size_t at = length; at-- > 0;) {
            if (started) {
                field.square(spare, result);
                std::swap(result, spare);
            }
            for (size_t i = 0; i < parts; i++) {
                if (const int digit = rows[i * length + at]) {
                    const Element *factor = table[i * size + digit / 2];
                    started ? field.multiply(spare, result, factor) : field.set(spare, factor);
                    std::swap(result, spare);
                    started = true;
                }
            }
        }
    }

public:
    explicit PeerOn(const Setup &setup)
        : header(setup), field(setup),
          digits(setup.digits, setup.digits + setup.inputs * setup.parts * setup.length)
    {
        typename Field::Scope scope(field);
        for (size_t i = 0; i < setup.inputs; i++) {
            bases.push_back(field.make(setup.bases + i * setup.degree * setup.words));
            exponents.emplace_back(setup.exponents + i * setup.exponent_words, setup.exponent_words);
        }
        while (table.size() < setup.parts * setup.table_size)
            table.push_back(field.make(setup.bases));
        result = field.make(setup.bases);
        spare = field.make(setup.bases);
    }
    void run(int input) override
    {
        typename Field::Scope scope(field);
        if (header.operation == OWN_POWER) {
            field.power(result, bases[input], exponents[input]);
        } else if (header.operation == WINDOW_POWER) {
            window_power(input);
        } else { // base^(length + 1) or base^(2^length), one product or squaring at a time
            field.set(result, bases[input]);
            for (size_t i = 0; i < header.length; i++, std::swap(result, spare)) {
                if (header.operation == PRODUCT)
                    field.multiply(spare, result, bases[input]);
                else
                    field.square(spare, result);
            }
        }
    }
    void store(uint64_t *out) override
    {
        typename Field::Scope scope(field);
        field.store(out, result);
    }
};

} // namespace

CT_EXPORT void *ct_new(const uint64_t *parameters)
{
    const Setup setup(parameters);
    Peer *peer;
    if (setup.library == FLINT && setup.words == 1)
        peer = new PeerOn<FlintWord>(setup);
    else if (setup.library == FLINT)
        peer = new PeerOn<FlintBig>(setup);
    else if (setup.words == 1 && *setup.p < (uint64_t) NTL_SP_BOUND)
        peer = new PeerOn<Ntl<NTL::zz_pE>>(setup);
    else
        peer = new PeerOn<Ntl<NTL::ZZ_pE>>(setup);
    return peer;
}

CT_EXPORT void ct_free(void *peer)
{
    delete static_cast<Peer *>(peer);
}

// Run the operation on input number n.
CT_EXPORT int ct_run(void *peer, uint64_t *, const uint64_t *, const uint64_t *, int n)
{
    static_cast<Peer *>(peer)->run(n);
    return CT_OK;
}

// out = the result of the last run.
CT_EXPORT int ct_result(void *peer, uint64_t *out, const uint64_t *, const uint64_t *, int)
{
    static_cast<Peer *>(peer)->store(out);
    return CT_OK;
}
