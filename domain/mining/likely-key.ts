/** The first that matches an error gives the advice. It decides nothing. */
const ADVICE: [error: RegExp, advice: string][] = [
  [
    /connection refused|ECONNREFUSED|(could not|can't|cannot|unable to) connect|connection (to server )?.*failed|\bENOTFOUND|EAI_AGAIN|translate host name/i,
    'Set services to the servers that the tests use, and env to their addresses.',
  ],
  [
    /\b(curl|pg|mysql|mariadb|xml2|pkg)[-_]config\b|\.h: No such file/,
    "A package is compiled here, and needs its library's headers. Install them on this machine or in the image.",
  ],
  [
    /ImproperlyConfigured|environment variable|KeyError: '[A-Z_]+'|settings are not configured|\b[A-Z]+_[A-Z_]+\b.* (must|required|not set|missing)/,
    'Set env to the variables that the tests read.',
  ],
  [
    /(table|relation|database) .*not exist|No package metadata/,
    'Set build to what runs before the tests.',
  ],
  [
    /No module named|Cannot find (module|package)|Failed to resolve|not found$/m,
    'Set install or build so that it is there.',
  ],
  [/unrecognized arguments|unknown (option|flag|argument)|not defined: -/i, 'Correct runner_args.'],
];

/** The key of the manifest that is likeliest to cure an error. */
export function keyFor(error: string): string | undefined {
  return ADVICE.find(([pattern]) => pattern.test(error))?.[1];
}
