"""The PyTorch that a researcher would write from the papers.

Every fast path must match these, and benchmarks/speed.py times them as its baselines.
"""

from functools import partial

import torch
from torch import nn
from torch.nn import functional
from torch.nn.utils import rnn


def apc_errors(model, padded, n, lstm):
    """Each takes frames as (T, rows, …) and a way to run the LSTM, and gives (T − n, rows)."""
    return (model.output(lstm(padded)) - padded[n:]).abs().mean(2)


def cpc_errors(model, padded, n, lstm):
    context, targets = lstm(padded), model.g(padded)
    negatives, total = model.g(model.from_batch if model.training else model.bank), 0
    for k, prediction in enumerate(model.w(context).chunk(n, dim=2), 1):
        true = (prediction * targets[k : k + len(context)]).sum(2, keepdim=True)
        matches = torch.cat([true, prediction @ negatives.T], 2).float() / model.embedding**0.5
        total = total + matches.logsumexp(2) - matches[:, :, 0]
    return total / n


def unit_errors(model, padded, n, lstm):
    log_odds = model.output(lstm(model.embedding(padded[:, :, 0]))).float()
    return -log_odds.log_softmax(2).gather(2, padded[n:])[:, :, 0]


ERRORS = {"APC": apc_errors, "CPC": cpc_errors, "UnitModel": unit_errors}


def batch_loss(model, utterances, n, packed=False):
    padded = rnn.pad_sequence(utterances)
    lengths = torch.tensor([len(utterance) for utterance in utterances])

    def lstm(x):
        if not packed:
            return model.lstm(x)[0][:-n]
        sequence = rnn.pack_padded_sequence(x, lengths, enforce_sorted=False)
        return rnn.pad_packed_sequence(model.lstm(sequence)[0])[0][:-n]

    error = ERRORS[type(model).__name__](model, padded, n, lstm)
    real = (torch.arange(len(error))[:, None] < lengths - n).to(error.device)
    return (error * real).sum() / real.sum()


def sorted_sub_batches(utterances, n, count=8):
    """For the fair loop: frames as (T, rows, mels), and each error's weight in the batch's loss."""
    ordered = sorted(utterances, key=len, reverse=True)
    predictions = sum(max(len(utterance) - n, 0) for utterance in ordered)
    size, sub_batches = -(-len(ordered) // count), []
    for start in range(0, len(ordered), size):
        lengths = torch.tensor([len(utterance) for utterance in ordered[start : start + size]])
        if lengths[0] > n:
            real = torch.arange(lengths[0] - n)[:, None] < lengths - n
            padded = rnn.pad_sequence(ordered[start : start + size])
            sub_batches.append((padded, real / predictions))
    return sub_batches


def add_fair_gradient(model, sub_batches, n, autocast=False):
    device = model.device
    for sub_batch in sub_batches:
        padded, weights = (tensor.to(device, non_blocking=True) for tensor in sub_batch)
        with torch.autocast(device.type, torch.bfloat16, enabled=autocast):
            errors = ERRORS[type(model).__name__](model, padded, n, lambda x: model.lstm(x[:-n])[0])
        (errors * weights).sum().backward()


def packed_sub_batches(utterances, n, count=1):
    """For the fair loop on a GPU: frames end to end, and the packed rows to predict from."""
    ordered = sorted((x for x in utterances if len(x) > n), key=len, reverse=True)
    sub_batches = []
    for first in range(min(count, len(ordered))):
        frames = torch.cat(ordered[first::count])
        rows = torch.arange(len(frames)).split([len(x) for x in ordered[first::count]])
        sub_batches.append((frames, rnn.pack_sequence([of_one[:-n] for of_one in rows])))
    return sub_batches


def add_packed_gradient(model, sub_batches, n, autocast=False):
    device, predictions = model.device, sum(len(rows.data) for _, rows in sub_batches)
    for frames, rows in sub_batches:
        frames, now = (tensor.to(device, non_blocking=True) for tensor in (frames, rows.data))
        pack = partial(rnn.PackedSequence, batch_sizes=rows.batch_sizes)
        with (
            model.lstm.register_forward_pre_hook(lambda _, x, pack=pack: (pack(x[0]),)),
            model.lstm.register_forward_hook(lambda _, x, y: (y[0].data, y[1])),
            torch.autocast(device.type, torch.bfloat16, enabled=autocast),
        ):
            errors = model.errors_at(frames, now, n)
        (errors.sum() / predictions).backward()


def phase_shuffle(x, shift):
    padded = functional.pad(x, (2, 2), mode="reflect")
    return padded[:, :, 2 - shift : 2 - shift + x.shape[2]]


class PlainGenerator(nn.Module):
    def __init__(self, ours):
        super().__init__()
        self.dense = copy_of(ours.dense)
        self.layers = nn.ModuleList(plain_layer(layer) for layer in ours.layers)

    def forward(self, inputs):
        x = self.dense(inputs).reshape(len(inputs), 16, -1).transpose(1, 2).contiguous()
        for layer in self.layers:
            x = layer(x.relu())
        return x[:, 0].tanh()


class PlainDiscriminator(PlainGenerator):
    def forward(self, audio, shifts):
        x = audio[:, None]
        for depth, layer in enumerate(self.layers):
            x = functional.leaky_relu(layer(x), 0.2)
            if depth < 4:
                x = phase_shuffle(x, shifts[depth])
        return self.dense(x.transpose(1, 2).flatten(1))


def copy_of(dense):
    copy = nn.Linear(dense.in_features, dense.out_features)
    copy.load_state_dict(dense.state_dict())
    return copy


def plain_layer(layer):
    short, taps, long = layer.weight.shape
    if layer.up:
        plain = nn.ConvTranspose1d(short, long, taps, layer.stride, 12, layer.stride - 1)
    else:
        plain = nn.Conv1d(long, short, taps, layer.stride, 12)
    plain.load_state_dict({"weight": layer.weight.transpose(1, 2), "bias": layer.bias})
    return plain


def critic_losses(critic, real, fake, blend, shifts):
    """The Wasserstein distance and the gradient penalty."""
    mixed = (real + blend[:, None] * (fake - real)).requires_grad_()
    (slope,) = torch.autograd.grad(critic(mixed, shifts[2]).sum(), mixed, create_graph=True)
    distance = critic(real, shifts[0]).mean() - critic(fake, shifts[1]).mean()
    return distance, ((slope.norm(dim=1) - 1) ** 2).mean()


class PlainGan:
    """A ciwGAN that starts from a trainer's weights."""

    def __init__(self, trainer):
        device, rate = trainer.hardware.device, trainer.settings.learning_rate
        self.generator = PlainGenerator(trainer.generator).to(device)
        self.critic = PlainDiscriminator(trainer.critic).to(device)
        self.q = PlainDiscriminator(trainer.q).to(device)
        self.generator_adam = torch.optim.Adam(self.generator.parameters(), rate, (0.5, 0.9))
        self.critic_adam = torch.optim.Adam(self.critic.parameters(), rate, (0.5, 0.9))
        self.q_weights = [*self.q.parameters(), *self.generator.parameters()]
        self.q_rmsprop = torch.optim.RMSprop(self.q_weights, rate, alpha=0.9, eps=1e-5)
        for weight in self.q_weights:  # as TensorFlow starts
            start = {"step": torch.zeros(()), "square_avg": torch.ones_like(weight)}
            self.q_rmsprop.state[weight] = start

    def step(self, latent, reals, blends, shifts, autocast=False):
        precision = partial(torch.autocast, latent.device.type, torch.bfloat16, autocast)
        for update, real in enumerate(reals):
            with torch.no_grad(), precision():
                fake = self.generator(latent[update]).float()
            with precision():
                distance, penalty = critic_losses(
                    self.critic, real, fake, blends[update], shifts[update]
                )
            self.critic_adam.zero_grad()
            (10 * penalty - distance).backward()
            self.critic_adam.step()

        with precision():
            fake = self.generator(latent[-1])
            generator_loss = -self.critic(fake, shifts[-1][0]).mean()
            guess = self.q(fake, shifts[-1][1])
            q_loss = functional.cross_entropy(guess, latent[-1][:, : guess.shape[1]].argmax(1))
        own = list(self.generator.parameters())
        adversarial = torch.autograd.grad(generator_loss, own, retain_graph=True)
        informative = torch.autograd.grad(q_loss, self.q_weights)
        for optimiser, weights, gradients in (
            (self.generator_adam, own, adversarial),
            (self.q_rmsprop, self.q_weights, informative),
        ):
            for weight, gradient in zip(weights, gradients, strict=True):
                weight.grad = gradient
            optimiser.step()
        return torch.stack([distance, penalty, q_loss]).detach()
