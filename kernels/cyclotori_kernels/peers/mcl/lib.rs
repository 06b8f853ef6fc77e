//! The peer for the target group of BLS12-381: mcl's power, behind the interface of common.h.
use mcl_rust::{init, CurveType, Fr, GT};
use std::slice::from_raw_parts;

const ELEMENT_BYTES: usize = 576;
const EXPONENT_BYTES: usize = 32;

pub struct Input {
    base: GT,
    exponent: Fr,
    power: GT,
}

/// The parameters are a base and an exponent, little-endian. The result is null if mcl refuses them.
#[no_mangle]
pub unsafe extern "C" fn ct_new(parameters: *const u8) -> *mut Input {
    let (base, exponent) = from_raw_parts(parameters, ELEMENT_BYTES + EXPONENT_BYTES).split_at(ELEMENT_BYTES);
    if !init(CurveType::BLS12_381) {
        return std::ptr::null_mut();
    }
    let mut input = Input { base: GT::zero(), exponent: Fr::zero(), power: GT::zero() };
    if input.base.deserialize(base) && input.exponent.deserialize(exponent) {
        Box::into_raw(Box::new(input))
    } else {
        std::ptr::null_mut()
    }
}

#[no_mangle]
pub unsafe extern "C" fn ct_free(input: *mut Input) {
    drop(Box::from_raw(input));
}

#[no_mangle]
pub unsafe extern "C" fn ct_power(input: &mut Input, _: *mut u8, _: *const u8, _: *const u8, _: i32) -> i32 {
    GT::pow(&mut input.power, &input.base, &input.exponent);
    0
}

/// out = the last power.
#[no_mangle]
pub unsafe extern "C" fn ct_result(input: &Input, out: *mut u8, _: *const u8, _: *const u8, _: i32) -> i32 {
    let bytes = input.power.serialize();
    out.copy_from(bytes.as_ptr(), bytes.len().min(ELEMENT_BYTES));
    0
}
