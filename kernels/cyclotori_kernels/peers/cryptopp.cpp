// The peer for traces: Crypto++'s XTR_Exponentiate and Lucas. A context holds its inputs as
// Crypto++'s integers, so that a timing holds the call alone; it serves one thread.
#include "common.h"

#include <cryptopp/integer.h>
#include <cryptopp/nbtheory.h>
#include <cryptopp/xtr.h>
#include <vector>

namespace {

using CryptoPP::GFP2Element;
using CryptoPP::Integer;

struct Peer {
    size_t words, trace_size;
    Integer p;
    std::vector<GFP2Element> traces; // LUC uses c1 alone
    std::vector<Integer> exponents;
    GFP2Element result;

    Integer read(const uint64_t *&cursor) const
    {
        Integer x((const CryptoPP::byte *) cursor, 8 * words, Integer::UNSIGNED,
                  CryptoPP::LITTLE_ENDIAN_ORDER);
        cursor += words;
        return x;
    }
    void write(uint64_t *out, const Integer &x) const
    {
        for (size_t i = 0; i < 8 * words; i++)
            ((CryptoPP::byte *) out)[i] = x.GetByte(i);
    }
};

} // namespace

// The parameters are: the words of each integer; the residues in a trace; the number of inputs; p;
// then each input's trace and exponent.
CT_EXPORT void *ct_new(const uint64_t *parameters)
{
    Peer *peer = new Peer;
    const uint64_t *cursor = parameters + 3;
    peer->words = parameters[0];
    peer->trace_size = parameters[1];
    peer->p = peer->read(cursor);
    for (size_t i = 0; i < parameters[2]; i++) {
        GFP2Element &trace = peer->traces.emplace_back();
        trace.c1 = peer->read(cursor);
        if (peer->trace_size == 2)
            trace.c2 = peer->read(cursor);
        peer->exponents.push_back(peer->read(cursor));
    }
    return peer;
}

CT_EXPORT void ct_free(void *peer)
{
    delete static_cast<Peer *>(peer);
}

// Raise input number n to its power.
CT_EXPORT int ct_run(void *context, uint64_t *, const uint64_t *, const uint64_t *, int n)
{
    Peer *peer = static_cast<Peer *>(context);
    if (peer->trace_size == 2)
        peer->result = CryptoPP::XTR_Exponentiate(peer->traces[n], peer->exponents[n], peer->p);
    else
        peer->result.c1 = CryptoPP::Lucas(peer->exponents[n], peer->traces[n].c1, peer->p);
    return CT_OK;
}

// out = the result of the last run.
CT_EXPORT int ct_result(void *context, uint64_t *out, const uint64_t *, const uint64_t *, int)
{
    const Peer *peer = static_cast<Peer *>(context);
    peer->write(out, peer->result.c1);
    if (peer->trace_size == 2)
        peer->write(out + peer->words, peer->result.c2);
    return CT_OK;
}
