/** Computes once for each object. A bug's ten thousand cells all ask the same of it. */
export function remember<Subject extends object, Value>(
  compute: (subject: Subject) => Value,
): (subject: Subject) => Value {
  const values = new WeakMap<Subject, Value>();
  return (subject) => {
    if (!values.has(subject)) values.set(subject, compute(subject));
    return values.get(subject) as Value;
  };
}
