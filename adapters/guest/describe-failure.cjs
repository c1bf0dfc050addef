// What our JavaScript reporters write of a failure.
const { inspect } = require('node:util');

const MAX_LENGTH = 8000;

const show = (value) => inspect(value, { depth: 6, breakLength: 100 }).slice(0, MAX_LENGTH);

/** `compared` has the values of an assertion, if the error came from one. */
module.exports = function describeFailure(error, compared = error) {
  const isComparison =
    /equal|^(is|same)$/i.test(compared?.operator) && !/^not/.test(compared.operator);
  return {
    message: String(error).slice(0, MAX_LENGTH),
    trace: String(error?.stack).slice(-MAX_LENGTH),
    ...(isComparison && { expected: show(compared.expected), actual: show(compared.actual) }),
  };
};
